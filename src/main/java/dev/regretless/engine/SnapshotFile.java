package dev.regretless.engine;

import dev.regretless.model.Model;
import dev.regretless.model.ModelSettings;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Consumer;

/** A model's snapshot as a file that can be moved between services. */
public final class SnapshotFile {
    private SnapshotFile() {}

    public static void write(OutputStream out, Model model) throws IOException {
        Shelf.write(out, "", 0, state(History.NONE, model));
    }

    /** Reads a snapshot. {@code admit} sees its settings, and may refuse, before anything large is allocated. */
    public static Model read(InputStream bytes, Consumer<ModelSettings> admit) throws IOException {
        return Shelf.readAny(bytes, in -> parse(in, admit));
    }

    static Consumer<StateSink> state(History history, Model model) {
        return out -> {
            history.write(out);
            model.write(out);
        };
    }

    /** The model alone, without its history. */
    static Model parse(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        History.read(in);
        return Model.read(in, admit);
    }
}
