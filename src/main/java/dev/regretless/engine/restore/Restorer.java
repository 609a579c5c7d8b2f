package dev.regretless.engine.restore;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.Checkpoints;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.RestoreSnapshotId;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rollback, upload and undo, which are one mechanism: build a state aside, store it, and log an event that names it.
 * The model serves and learns meanwhile.
 */
public final class Restorer {
    /** How long a request waits for a writer that has a whole model to load. */
    public static final Duration LOAD_TIMEOUT = Duration.ofMinutes(2);

    /** A rebuild ends when it is this many records behind. The writer applies those itself. */
    private static final int CLOSE_ENOUGH = 16;

    private static final int MAX_CHASES = 8;

    private final Replica<Receipt> replica;
    private final RestoreTarget target;
    private final StreamSnapshots snapshots;
    private final Checkpoints checkpoints;
    private final CopyBudget budget;
    private final Clock clock;
    private final Supplier<FormatLevel> deployment;

    public Restorer(
            Replica<Receipt> replica,
            RestoreTarget target,
            StreamSnapshots snapshots,
            Checkpoints checkpoints,
            CopyBudget budget,
            Clock clock,
            Supplier<FormatLevel> deployment) {
        this.replica = replica;
        this.target = target;
        this.snapshots = snapshots;
        this.checkpoints = checkpoints;
        this.budget = budget;
        this.clock = clock;
        this.deployment = deployment;
    }

    public Receipt rollback(String snapshot) throws IOException {
        return replace(Event.Cause.ROLLBACK, admit -> {
            try (Closeable unpruned = checkpoints.hold()) {
                SnapshotId id = snapshots.listAll().stream()
                        .filter(kept -> kept.name().equals(snapshot))
                        .findAny()
                        .orElseThrow(() -> SnapshotId.notFound(snapshot));
                return snapshots.load(id.name(), id.position(), in -> SnapshotFile.parse(in, admit));
            }
        });
    }

    public Receipt upload(InputStream bytes) throws IOException {
        return replace(Event.Cause.UPLOAD, admit -> readUpload(bytes, admit, budget));
    }

    /** Takes the snapshot's learner and feature settings, and keeps all else. */
    public Receipt uploadLearner(InputStream bytes) throws IOException {

        return replace(Event.Cause.UPLOAD_LEARNER, admit -> readUpload(bytes, admit, budget));
    }

    public static Model readUpload(InputStream bytes, Consumer<ModelSettings> admit, CopyBudget budget)
            throws IOException {
        try {
            Model model = SnapshotFile.read(bytes, admit, budget.roomForCopy());
            budget.reserveCopy(model.status().memoryBytes());
            return model;
        } catch (BadStateException e) {
            throw new InvalidInputException("the snapshot cannot be used: " + e.getMessage());
        }
    }

    private interface Source {
        Model read(Consumer<ModelSettings> admit) throws IOException;
    }

    private Receipt replace(Event.Cause cause, Source source) throws IOException {
        checkPossible();
        return budget.withSpareCopy(() -> {
            replica.catchUp();
            Receipt receipt = submit(store(cause, source));
            // A later undo cannot start before this event, so it needs a snapshot from after it.
            checkpoints.take();
            return receipt;
        });
    }

    private Event.Restore store(Event.Cause cause, Source source) throws IOException {
        long restores = target.history().restores();
        ModelStatus status = target.model().status();
        boolean learnerOnly = cause == Event.Cause.UPLOAD_LEARNER;
        long reserved = status.reservedBytes();
        Model model = source.read(settings -> {
            if (learnerOnly) {
                status.checkAdoption(settings);
            }
            // The challengers that stay beside an uploaded learner get its cap too.
            budget.reserveCaps(settings.memoryBytes()
                            * (learnerOnly ? 1 + status.challengers().size() : 1)
                    - reserved);
            // A snapshot of this model is about as large as the model is now. For an upload, only its cap is known so
            // far.
            budget.reserveCopy(cause == Event.Cause.ROLLBACK ? status.memoryBytes() : settings.memoryBytes());
        });
        if (!learnerOnly) {
            budget.reserveCaps(model.status().reservedBytes() - reserved);
        }
        return pin(cause, model, replica.position(), restores, EventRange.NONE);
    }

    /** Rebuilds the model as if the examples and impressions in the range had never come. */
    public UndoResult undo(EventRange asked, boolean dryRun) throws IOException {
        checkPossible();
        return budget.withSpareCopy(() -> {
            try (Closeable unpruned = checkpoints.hold()) {
                replica.catchUp();
                Built built = build(asked, dryRun);
                UndoResult found = built.found;
                return built.restore == null
                        ? found
                        : found.doneAs(submit(built.restore).version());
            }
        });
    }

    private record Built(UndoResult found, Event.@Nullable Restore restore) {}

    private Built build(EventRange asked, boolean dryRun) throws IOException {
        RestoreHistory history = target.history();
        long version = target.model().status().version();
        if (!asked.byTime() && asked.through() > version) {
            throw new InvalidInputException("throughVersion", "is past the model's version, " + version);
        }
        // The range is cut at the latest event, so that it can never cover events that come later.
        var range = asked.byTime()
                ? new EventRange(
                        true,
                        asked.after(),
                        Math.min(asked.through(), target.model().latestTime()))
                : asked;
        budget.reserveCopy(target.model().status().memoryBytes());
        Rebuild rebuild = start(history, range);
        for (int chase = 0;
                chase == 0 || (chase < MAX_CHASES && replica.position() - rebuild.position() > CLOSE_ENOUGH);
                chase++) {
            rebuild.advance(replica.log(), replica.position());
        }
        Model model = rebuild.model();
        var recent = replica.whilePaused(() -> target.model().recentLosses().against(model.recentLosses()));
        long events = model.leftOut().count();
        EventRange versions = model.leftOut().versions();
        var found = new UndoResult(
                events,
                events == 0 ? null : versions.after(),
                events == 0 ? null : versions.through(),
                recent,
                rebuild.latestRows().between(target.model().predictor(), model.predictor()),
                dryRun,
                target.model().status().version());
        return new Built(
                found,
                dryRun || events == 0
                        ? null
                        : pin(Event.Cause.UNDO, model, rebuild.position(), history.restores(), range));
    }

    /** Starts from the newest state that has seen none of the range. */
    private Rebuild start(RestoreHistory history, EventRange range) throws IOException {
        long logStart = replica.log().start();
        var bases = new ArrayList<>(snapshots.list());
        Optional<Model> empty = target.empty();
        empty.ifPresent(model -> bases.add(0, SnapshotId.EMPTY));
        bases.removeIf(
                base -> base.logFrom() < logStart || base.position() > replica.position() || !history.isClean(base));
        for (int i = bases.size() - 1; i >= 0; i--) {
            SnapshotId base = bases.get(i);
            if (base.equals(SnapshotId.EMPTY)) {
                return new Rebuild(empty.orElseThrow(), 0, history, range);
            } else if (range.startsAfter(base.version(), base.createdAt())) {
                Model model =
                        snapshots.load(base.name(), base.position(), in -> SnapshotFile.parse(in, settings -> {}));
                return new Rebuild(model, base.position(), history, range);
            }
        }
        throw new Refusal(
                Reason.CONFLICT,
                "the range begins before the kept log, or before a rollback or upload; "
                        + (bases.isEmpty()
                                ? "nothing before the next snapshot can be undone"
                                : "the oldest possible point is afterVersion "
                                        + bases.get(0).version() + ", or from "
                                        + Instant.ofEpochMilli(bases.get(0).createdAt() + 1)));
    }

    /**
     * Raises the model's format level, by an undo of nothing: every pod loads this pod's state, and applies the rest of
     * the log. Several pods may try at once, and the first event wins.
     *
     * @param othersLoadIt whether there are other pods, whose heaps are taken to be like this one
     */
    public void raiseFormat(boolean othersLoadIt) throws IOException {
        budget.withSpareCopy(() -> {
            replica.catchUp();
            if (target.history().level() == FormatLevel.NEWEST) {
                return false;
            }
            budget.reserveCopy(othersLoadIt ? target.model().status().memoryBytes() : 0);
            try (Closeable unpruned = checkpoints.hold()) {
                submit(checkpoints.pin(this::pinLiveState));
            }
            // An undo that starts from an earlier snapshot starts from one pod's own weights.
            checkpoints.take();
            return true;
        });
    }

    private Checkpoints.Pin<Event.Restore> pinLiveState() {
        Model model = target.model();
        RestoreSnapshotId id = nameFor(replica.position(), model.status().logFrom());
        target.pinnedAs(id);
        return new Checkpoints.Pin<>(
                id,
                SnapshotFile.state(model),
                new Event.Restore(
                        Event.Cause.RAISE,
                        id.name(),
                        model.stateChecksum(),
                        target.history().restores(),
                        EventRange.NONE));
    }

    private void checkPossible() {
        replica.requireLive();
        TimedEvent.checkStorableAt(deployment.get(), Event.Restore.class);
    }

    private Event.Restore pin(Event.Cause cause, Model model, long position, long restores, EventRange range)
            throws IOException {
        // A rollback keeps the pending impressions of the live model, and an upload carries its own.
        RestoreSnapshotId pin =
                nameFor(position, cause == Event.Cause.UNDO ? model.status().logFrom() : position);
        snapshots.save(pin.name(), position, SnapshotFile.state(model));
        return new Event.Restore(cause, pin.name(), model.stateChecksum(), restores, range);
    }

    private RestoreSnapshotId nameFor(long position, long logFrom) {
        return new RestoreSnapshotId(
                position,
                clock.millis(),
                ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE),
                Math.min(position, logFrom));
    }

    private Receipt submit(Event.Restore restore) {
        return replica.submit(new TimedEvent(clock.millis(), restore).encode(), LOAD_TIMEOUT);
    }
}
