package dev.regretless.engine.restore;

import static java.util.Objects.requireNonNull;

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
import dev.regretless.model.RecordSpan;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rollback, upload and undo, which are one mechanism: build a state aside, store it, keep a snapshot of the live one,
 * and log an event that names the new. The model serves and learns meanwhile.
 */
public final class Restorer {
    /** How long a request waits for a writer that has a whole model to load. */
    public static final Duration LOAD_TIMEOUT = Duration.ofMinutes(2);

    private static final System.Logger LOG = System.getLogger(Restorer.class.getName());

    private final Replica<Receipt> replica;
    private final RestoreTarget target;
    private final StreamSnapshots snapshots;
    private final Checkpoints checkpoints;
    private final Rebuilds rebuilds;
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
        this.rebuilds = new Rebuilds(replica, target, snapshots);
        this.budget = budget;
        this.clock = clock;
        this.deployment = deployment;
    }

    /** Goes back to what a snapshot had learned. What the model has received since stays. */
    public Restored rollback(String snapshot) throws IOException {
        return restore(history -> commit(pinRollback(
                snapshots.listAll().stream()
                        .filter(kept -> kept.name().equals(snapshot))
                        .findAny()
                        .orElseThrow(() -> SnapshotId.notFound(snapshot)),
                history)));
    }

    private Event.Restore pinRollback(SnapshotId id, RestoreHistory history) throws IOException {
        ModelStatus status = target.model().status();
        Consumer<ModelSettings> admit = settings -> {
            budget.reserveCaps(settings.memoryBytes() - status.reservedBytes());
            // A snapshot of this model is about as large as the model is now.
            budget.reserveCopy(status.memoryBytes());
        };
        Rebuilds.Built feed =
                history.hasRestoreSince(id) || replica.halt() != null ? feedSince(id, history, admit) : null;
        Model model = rebuilds.load(id, admit);
        budget.reserveCaps(model.status().reservedBytes() - status.reservedBytes());
        if (feed == null) {
            // An upload may have replaced the feed's settings.
            Map<String, Object> settings =
                    id.position() < history.floor() ? model.status().settings().feedDocument() : Map.of();
            return pin(Event.Cause.ROLLBACK, model, replica.position(), history, sinceHalt(), settings);
        }
        model.keepFeedOf(feed.model());
        var since = new EventRange(false, id.version(), id.version()).without(feed.failed());
        return pin(Event.Cause.TAKE_BACK, model, feed.position(), history, since, Map.of());
    }

    /** Returns null where the log cannot be applied again, so that the rollback has to keep the live feed. */
    private Rebuilds.@Nullable Built feedSince(SnapshotId id, RestoreHistory history, Consumer<ModelSettings> admit)
            throws IOException {
        try {
            return id.logFrom() < replica.log().start() ? null : rebuilds.feedSince(id, history, admit);
        } catch (BadStateException | RuntimeException e) {
            if (e instanceof Refusal refusal && refusal.reason() != Reason.CONFLICT) {
                throw refusal;
            }
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The rollback of " + snapshots.stream() + " keeps the live feed: " + e);
            return null;
        }
    }

    /** A restore that is not rebuilt leaves out all the records that a halted model has refused. */
    private EventRange sinceHalt() {
        return EventRange.NONE.without(
                replica.halt() == null ? RecordSpan.NONE : new RecordSpan(replica.position(), replica.readPosition()));
    }

    public Restored upload(Upload upload) throws IOException {
        return restore(history -> commit(pinUpload(upload, history)));
    }

    private Event.Restore pinUpload(Upload upload, RestoreHistory history) throws IOException {
        ModelStatus status = target.model().status();
        Upload.Loaded loaded = upload.load(
                true,
                (settings, learnerOnly) -> {
                    if (learnerOnly) {
                        status.checkAdoption(settings);
                    } else if (!Objects.equals(
                            settings.parent(), status.settings().parent())) {
                        throw new Refusal(Reason.CONFLICT, "the snapshot differs in its parent, so add ?only=learner");
                    }
                    upload.check().accept(settings.features());
                    // The challengers that stay beside an uploaded learner get its cap too.
                    budget.reserveCaps(settings.memoryBytes()
                                    * (learnerOnly ? 1 + status.challengers().size() : 1)
                            - status.reservedBytes());
                    // Only its cap is known so far.
                    budget.reserveCopy(settings.memoryBytes());
                },
                budget);
        if (!loaded.learnerOnly()) {
            budget.reserveCaps(loaded.model().status().reservedBytes() - status.reservedBytes());
        }
        Event.Cause cause = loaded.learnerOnly() ? Event.Cause.UPLOAD_LEARNER : Event.Cause.UPLOAD;
        return pin(cause, loaded.model(), replica.position(), history, sinceHalt(), loaded.settings());
    }

    /**
     * Rebuilds the model as if the examples and impressions in the range had never come. If the model has halted, the
     * record that it could not apply goes too. An upload after version 0 is looked for as far back as undo reaches.
     */
    public UndoResult undo(EventRange asked, boolean dryRun) throws IOException {
        return restore(history -> {
            long version = target.model().status().version();
            if (!asked.byTime() && asked.upload() == 0 && asked.through() > version && replica.halt() == null) {
                throw new InvalidInputException("throughVersion", "is past the model's version, " + version);
            }
            boolean anywhere = asked.upload() != 0 && asked.after() == 0;
            Undo undo = pinUndo(
                    anywhere
                            ? new EventRange(false, oldestVersion(history), asked.through()).only(asked.upload())
                            : asked,
                    history,
                    dryRun);
            return undo.restore == null ? undo.found : undo.found.doneAs(commit(undo.restore));
        });
    }

    /**
     * Ends a freeze, and rebuilds the model as if it had learned all along. That begins at a version, or else at the
     * oldest that an undo could reach. The result's {@code afterVersion} says which.
     */
    public UndoResult thaw(long afterVersion) throws IOException {
        return restore(history -> {
            Undo undo = pinUndo(EventRange.thawAfter(Math.max(afterVersion, oldestVersion(history))), history, false);
            return undo.found.doneAs(commit(requireNonNull(undo.restore)));
        });
    }

    private long oldestVersion(RestoreHistory history) throws IOException {
        return rebuilds.bases(history).stream()
                .mapToLong(SnapshotId::version)
                .min()
                .orElse(0);
    }

    private record Undo(UndoResult found, Event.@Nullable Restore restore) {}

    private Undo pinUndo(EventRange asked, RestoreHistory history, boolean dryRun) throws IOException {
        Model live = target.model();
        budget.reserveCopy(live.status().memoryBytes());
        Rebuild rebuild = rebuilds.without(asked.cutAt(live.status().version(), live.latestTime()), history);
        Model model = rebuild.model();
        EventRange range = asked.upload() == 0
                ? rebuild.range()
                : model.leftOut()
                        .versions()
                        .only(asked.upload())
                        .without(rebuild.range().failed());
        long events = model.leftOut().count();
        EventRange versions = range.thaws() ? range : model.leftOut().versions();
        boolean hasRange = events > 0 || range.thaws();
        var found = new UndoResult(
                events,
                range.failed().size(),
                hasRange ? versions.after() : null,
                hasRange ? versions.through() : null,
                replica.whilePaused(() -> target.model().recentLosses().against(model.recentLosses())),
                rebuild.latestRows().between(live.predictor(), model.predictor()),
                dryRun,
                live.status().version(),
                null);
        boolean changes = !dryRun && (hasRange || range.failed().size() > 0);
        return new Undo(
                found, changes ? pin(Event.Cause.UNDO, model, rebuild.position(), history, range, Map.of()) : null);
    }

    private interface Work<T> {
        T with(RestoreHistory history) throws IOException;
    }

    private <T> T restore(Work<T> work) throws IOException {
        replica.requireLive();
        TimedEvent.checkStorableAt(deployment.get(), Event.Restore.class);
        return budget.withSpareCopy(() -> {
            try (Closeable unpruned = checkpoints.hold()) {
                replica.catchUp();
                return work.with(target.history());
            }
        });
    }

    private Restored commit(Event.Restore restore) throws IOException {
        SnapshotId before = checkpoints.keep();
        long version = submit(restore).version();
        // A later undo cannot start before a rollback or an upload, and a restart should not meet a halt again.
        if (restore.cause() != Event.Cause.UNDO || restore.undone().failed().size() > 0) {
            snapshotAfterRestore();
        }
        return new Restored(version, before);
    }

    /** The restore has happened whether or not this succeeds, and the next snapshot that is due will do as well. */
    private void snapshotAfterRestore() {
        try {
            checkpoints.take();
        } catch (IOException | Refusal e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Could not take a snapshot of " + snapshots.stream() + " after a restore: " + e);
        }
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
            // The state of a halted model lacks records that others may have applied.
            if (target.history().level() == FormatLevel.NEWEST || replica.halt() != null) {
                return false;
            }
            budget.reserveCopy(othersLoadIt ? target.model().status().memoryBytes() : 0);
            try (Closeable unpruned = checkpoints.hold()) {
                submit(checkpoints.pin(this::pinLiveState));
            }
            // An undo that starts from an earlier snapshot starts from one pod's own weights.
            snapshotAfterRestore();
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

    private Event.Restore pin(
            Event.Cause cause,
            Model model,
            long position,
            RestoreHistory history,
            EventRange range,
            Map<String, Object> settings)
            throws IOException {
        // A plain rollback keeps the pending impressions of the live model, and an upload carries its own.
        RestoreSnapshotId pin =
                nameFor(position, cause.isRebuilt() ? model.status().logFrom() : position);
        snapshots.save(pin.name(), position, SnapshotFile.state(model));
        return new Event.Restore(cause, pin.name(), model.stateChecksum(), history.restores(), range, false, settings);
    }

    private RestoreSnapshotId nameFor(long position, long logFrom) {
        return new RestoreSnapshotId(
                position,
                clock.millis(),
                ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE),
                Math.min(position, logFrom));
    }

    private Receipt submit(Event.Restore restore) {
        return replica.submitRestore(new TimedEvent(clock.millis(), restore).encode(), LOAD_TIMEOUT);
    }
}
