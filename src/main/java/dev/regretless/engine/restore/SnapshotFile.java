package dev.regretless.engine.restore;

import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Consumer;

/** A model's snapshot as a file that can be moved between services. */
public final class SnapshotFile {
    /**
     * What is known of a file before anything large is allocated.
     *
     * @param fromReplay whether it was made from files, so that its settings say nothing of a live feed
     */
    public record Head(ModelSettings settings, boolean fromReplay) {}

    private SnapshotFile() {}

    /** Writes a model that has no log, as {@code replay} does. */
    public static void write(OutputStream out, Model model) throws IOException {
        StreamSnapshots.write(out, "", 0, state(model));
    }

    /**
     * Reads a snapshot that may come from another log.
     *
     * @param admit may refuse it
     * @param maxHeapBytes it is refused if it is larger than this, the rows of its pending impressions aside
     */
    public static Model read(InputStream bytes, Consumer<Head> admit, long maxHeapBytes) throws IOException {
        Model model = StreamSnapshots.readAny(bytes, stream -> in -> {
            in.limitBytes(maxHeapBytes);
            return parse(in, settings -> admit.accept(new Head(settings, stream.isEmpty())));
        });
        model.leaveLog();
        return model;
    }

    /** The model alone, with no history. */
    public static Consumer<StateSink> state(Model model) {
        return out -> {
            RestoreHistory.NONE.write(out);
            model.write(out);
        };
    }

    /** Reads the model, and passes over its log's restores and its monitor. */
    public static Model parse(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        return StoredState.read(in, Duration.ZERO, admit).model();
    }
}
