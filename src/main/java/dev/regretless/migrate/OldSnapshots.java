package dev.regretless.migrate;

import dev.regretless.model.Model;
import dev.regretless.model.monitor.Monitor;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.function.Consumer;

/** A model's snapshot from an earlier release. */
public final class OldSnapshots {
    private static final Section RESTORES = new Section("restores", 1);

    private OldSnapshots() {}

    /**
     * Reads a snapshot after its stream and position.
     *
     * @param restores loads today's content of the history of restores
     * @param monitor is new, and is loaded if the snapshot has one
     * @param admit sees the settings, and may refuse, before anything large is allocated
     */
    public static Model read(StateReader in, Section.Loader restores, Monitor monitor, Consumer<ModelSettings> admit)
            throws IOException {
        boolean level1 = in.level() == FormatLevel.V1;
        StateReader.require(level1 || RESTORES.enter(in), "it is not a model");
        // The history of restores now begins with the level of the log.
        in.prepend(in.level()::write);
        restores.load(in);
        if (level1) {
            return Level1Model.read(in, admit);
        }
        monitor.read(in);
        return Level2Model.read(in, admit);
    }
}
