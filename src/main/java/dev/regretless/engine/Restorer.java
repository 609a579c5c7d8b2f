package dev.regretless.engine;

import dev.regretless.feature.InvalidInputException;
import dev.regretless.measure.RecentLosses;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.ModelSettings;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.Refusal;
import dev.regretless.model.TimedEvent;
import dev.regretless.state.BadStateException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rollback, upload and undo, which are one mechanism: build a state aside, store it, and log an event that names it.
 * The model serves and learns meanwhile.
 */
public final class Restorer {
    /** A rebuild ends when it is this many records behind. The writer applies those itself. */
    private static final int CLOSE_ENOUGH = 16;

    private static final int MAX_CHASES = 8;

    private final Journal<Receipt> journal;
    private final ModelMachine machine;
    private final Shelf shelf;
    private final Checkpoints checkpoints;
    private final Shared shared;

    /**
     * What an undo took out, or would.
     *
     * @param events the examples and impressions
     * @param recent the log loss on the latest examples that stay, with those events and without
     */
    public record Undone(long events, RecentLosses.Comparison recent, boolean dryRun, long version) {}

    Restorer(Journal<Receipt> journal, ModelMachine machine, Shelf shelf, Checkpoints checkpoints, Shared shared) {
        this.journal = journal;
        this.machine = machine;
        this.shelf = shelf;
        this.checkpoints = checkpoints;
        this.shared = shared;
    }

    public Receipt rollback(String snapshot) throws IOException {
        return replace(Event.Cause.ROLLBACK, admit -> {
            SnapshotId id = shelf.listAll().stream()
                    .filter(kept -> kept.name().equals(snapshot))
                    .findAny()
                    .orElseThrow(() -> LiveModel.noSuchSnapshot(snapshot));
            return shelf.load(id.name(), id.position(), in -> SnapshotFile.parse(in, admit));
        });
    }

    Receipt upload(InputStream bytes) throws IOException {
        return replace(Event.Cause.UPLOAD, admit -> readUpload(bytes, admit));
    }

    static Model readUpload(InputStream bytes, Consumer<ModelSettings> admit) throws IOException {
        try {
            return SnapshotFile.read(bytes, admit);
        } catch (BadStateException e) {
            throw new InvalidInputException("the snapshot cannot be used: " + e.getMessage());
        }
    }

    private interface Source {
        Model read(Consumer<ModelSettings> admit) throws IOException;
    }

    private Receipt replace(Event.Cause cause, Source source) throws IOException {
        journal.requireLive();
        return shared.alone(() -> {
            journal.catchUp();
            Receipt receipt = submit(store(cause, source));
            // An undo can reach back only to a snapshot from after this.
            checkpoints.take();
            return receipt;
        });
    }

    private Event.Restore store(Event.Cause cause, Source source) throws IOException {
        long restores = machine.history().restores();
        ModelStatus status = machine.model().status();
        long reserved = status.reservedBytes();
        Model model = source.read(settings -> {
            shared.budget().admit(settings.memoryBytes() - reserved);
            // A model's own past is about its size. Of an upload, only the cap is known yet.
            shared.budget().admitCopy(cause == Event.Cause.UPLOAD ? settings.memoryBytes() : status.memoryBytes());
        });
        shared.budget().admit(model.status().reservedBytes() - reserved);
        return pin(cause, model, journal.position(), restores, EventRange.NONE);
    }

    /** Rebuilds the model as if the examples and impressions in the range had never come. */
    public Undone undo(EventRange asked, boolean dryRun) throws IOException {
        journal.requireLive();
        return shared.alone(() -> {
            try (Closeable unpruned = checkpoints.hold()) {
                journal.catchUp();
                Built built = build(asked, dryRun);
                Undone found = built.found;
                return built.restore == null
                        ? found
                        : new Undone(
                                found.events,
                                found.recent,
                                false,
                                submit(built.restore).version());
            }
        });
    }

    private record Built(Undone found, Event.@Nullable Restore restore) {}

    private Built build(EventRange asked, boolean dryRun) throws IOException {
        History history = machine.history();
        long version = machine.version();
        if (!asked.byTime() && asked.through() > version) {
            throw new InvalidInputException("throughVersion", "is past the model's version, " + version);
        }
        // What has not come yet cannot be undone.
        var range = asked.byTime()
                ? new EventRange(true, asked.after(), Math.min(asked.through(), machine.latestTime()))
                : asked;
        shared.budget().admitCopy(machine.model().status().memoryBytes());
        Rebuild rebuild = start(history, range);
        for (int chase = 0;
                chase == 0 || (chase < MAX_CHASES && journal.position() - rebuild.position() > CLOSE_ENOUGH);
                chase++) {
            rebuild.advance(journal.log(), journal.position());
        }
        Model model = rebuild.model();
        var recent = journal.still(() -> machine.model().recentLosses().against(model.recentLosses()));
        var found = new Undone(model.leftOut(), recent, dryRun, machine.version());
        return new Built(
                found,
                dryRun || model.leftOut() == 0
                        ? null
                        : pin(Event.Cause.UNDO, model, rebuild.position(), history.restores(), range));
    }

    /** Starts from the newest state that has seen none of the range. */
    private Rebuild start(History history, EventRange range) throws IOException {
        long logStart = journal.log().start();
        var bases = new ArrayList<>(shelf.list());
        Optional<Model> empty = machine.empty();
        empty.ifPresent(model -> bases.add(0, SnapshotId.EMPTY));
        bases.removeIf(
                base -> base.position() < logStart || base.position() > journal.position() || !history.isClean(base));
        for (int i = bases.size() - 1; i >= 0; i--) {
            SnapshotId base = bases.get(i);
            if (base.equals(SnapshotId.EMPTY)) {
                return new Rebuild(empty.orElseThrow(), 0, history, range);
            } else if (range.startsAfter(base.version(), base.createdAt())) {
                Model model = shelf.load(base.name(), base.position(), in -> SnapshotFile.parse(in, settings -> {}));
                return new Rebuild(model, base.position(), history, range);
            }
        }
        throw new Refusal(
                Refusal.Kind.CONFLICT,
                "the range begins before the kept log, or before a rollback or upload; "
                        + (bases.isEmpty()
                                ? "nothing before the next snapshot can be undone"
                                : "the oldest possible point is afterVersion "
                                        + bases.get(0).version() + ", or from "
                                        + Instant.ofEpochMilli(bases.get(0).createdAt() + 1)));
    }

    private Event.Restore pin(Event.Cause cause, Model model, long position, long restores, EventRange range)
            throws IOException {
        var pin = new Pin(
                position,
                shared.settings().clock().millis(),
                ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
        shelf.save(pin.name(), position, SnapshotFile.state(History.NONE, model));
        return new Event.Restore(cause, pin.name(), model.stateChecksum(), restores, range);
    }

    private Receipt submit(Event.Restore restore) {
        return journal.submit(
                new TimedEvent(shared.settings().clock().millis(), restore).encode(), Shared.LOAD_TIMEOUT);
    }
}
