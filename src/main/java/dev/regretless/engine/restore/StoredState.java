package dev.regretless.engine.restore;

import static java.util.Objects.requireNonNull;

import dev.regretless.migrate.OldEvents;
import dev.regretless.migrate.OldSnapshots;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.model.monitor.Monitor;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * All that a model's snapshot holds. This class and the catalog are where older formats enter the service, through the
 * package {@code migrate}.
 */
public record StoredState(RestoreHistory history, Monitor monitor, Model model) {
    /**
     * Reads a snapshot of any release, after its stream and position.
     *
     * @param undoReach how much history the monitor is to keep
     * @param admit sees the settings, and may refuse, before anything large is allocated
     */
    public static StoredState read(StateReader in, Duration undoReach, Consumer<ModelSettings> admit)
            throws IOException {
        var monitor = new Monitor(undoReach);
        if (in.level() == FormatLevel.NEWEST) {
            return new StoredState(RestoreHistory.read(in), monitor.read(in), Model.read(in, admit));
        }
        var history = new AtomicReference<>(RestoreHistory.NONE);
        Model model =
                OldSnapshots.read(in, content -> history.set(RestoreHistory.readContent(content)), monitor, admit);
        return new StoredState(requireNonNull(history.get()), monitor, model);
    }

    public void write(StateSink out) {
        history.write(out);
        monitor.write(out);
        model.write(out);
    }

    /** Returns today's event for a record of any release, in a log that has been raised to {@code level}. */
    public static TimedEvent event(ByteBuffer record, FormatLevel level) throws IOException {
        return OldEvents.decode(record, level);
    }

    /**
     * Returns the level of a log after one of its records. This release's own raise is a restore, and not seen here.
     */
    public static FormatLevel levelAfter(ByteBuffer record, FormatLevel before) {
        return OldEvents.levelAfter(record, before);
    }
}
