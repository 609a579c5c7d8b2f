package dev.regretless.engine;

import dev.regretless.engine.restore.Rebuild;
import dev.regretless.engine.restore.RestoreHistory;
import dev.regretless.engine.restore.RestoreTarget;
import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.engine.restore.StoredState;
import dev.regretless.engine.restore.TrailingReader;
import dev.regretless.feature.Hashes;
import dev.regretless.follow.Cursor;
import dev.regretless.follow.DeltaCutter;
import dev.regretless.follow.WeightsFeed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.replica.RestoreSnapshotId;
import dev.regretless.log.replica.StateMachine;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.CatalogEntry;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.model.monitor.Monitor;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A model as the state machine of its log. It applies restores, which need storage, and passes all else to the
 * model.
 */
final class ModelMachine implements StateMachine<Receipt>, RestoreTarget {
    private final CatalogEntry entry;
    private final StreamSnapshots snapshots;
    private final Clock clock;
    private final Duration undoReach;
    private final LongPredicate hasRoomFor;
    private final UndefinedLogits undefinedLogits;
    private final ProcessCounters counters = new ProcessCounters();
    private final DeltaCutter cutter = new DeltaCutter();
    private final Ticks ticks = new Ticks();
    private final Runnable betweenRows = new CooperativeYield()::offer;
    private volatile @Nullable Model model;

    /** A model that has failed in the middle of a record. It answers predictions until the next has been loaded. */
    private volatile @Nullable Model standIn;

    private volatile RestoreHistory history = RestoreHistory.NONE;
    private volatile Monitor monitor;
    private LongConsumer afterRecord = position -> {};

    private boolean caughtUp;

    /** The pin that this process last made of its live state, unless it has loaded another state since. */
    private String ownPin = "";

    /** Tells this process's weights from those of other pods, while each has migrated the model by itself. */
    private long lineage;

    /**
     * Whether the last record failed on storage, and will come again. Replicas may have stopped at different places in
     * it, so no delta may be cut until it has been applied.
     */
    private boolean halfApplied;

    private @Nullable TrailingReader rows;

    /** {@code hasRoomFor} says whether the heap can take so many more bytes. */
    ModelMachine(
            CatalogEntry entry, StreamSnapshots snapshots, Clock clock, Duration undoReach, LongPredicate hasRoomFor) {
        this.hasRoomFor = hasRoomFor;
        this.entry = entry;
        this.snapshots = snapshots;
        this.clock = clock;
        this.undoReach = undoReach;
        this.monitor = new Monitor(undoReach);
        this.undefinedLogits = new UndefinedLogits(entry.name());
    }

    @Override
    public Model model() {
        Model current = model;
        if (current == null) {
            throw new Refusal(Reason.UNAVAILABLE, "it is loading; try again shortly");
        }
        return current;
    }

    @Nullable
    Model modelIfAny() {
        return model;
    }

    @Override
    public RestoreHistory history() {
        return history;
    }

    /** Sets what the writer runs after each record that it has applied. Call it before the writer starts. */
    void afterEachRecord(LongConsumer action) {
        afterRecord = action;
    }

    Monitor monitor() {
        return monitor;
    }

    UndefinedLogits undefinedLogits() {
        return undefinedLogits;
    }

    ProcessCounters counters() {
        return counters;
    }

    @Override
    public Optional<Model> empty() {
        return entry.seeded() ? Optional.empty() : Optional.of(new Model(ModelSettings.parse(entry.settings())));
    }

    @Override
    public boolean begin() {
        Optional<Model> empty = empty();
        empty.ifPresent(start ->
                recoverFrom(new StoredState(RestoreHistory.NONE.at(entry.level()), new Monitor(undoReach), start)));
        return empty.isPresent();
    }

    @Override
    public Runnable parse(StateReader in) throws IOException {
        StoredState stored = StoredState.read(in, undoReach, settings -> {});
        return () -> recoverFrom(stored);
    }

    @Override
    public void discard() {
        release(null);
    }

    @Override
    public void setAside() {
        Model last = caughtUp ? model : standIn;
        release(last != null && hasRoomFor.test(last.status().memoryBytes()) ? last : null);
    }

    private void release(@Nullable Model serving) {
        standIn = serving;
        counters.countFrom(null);
        cutter.stop();
        model = null;
        caughtUp = false;
    }

    @Nullable
    Model standIn() {
        return standIn;
    }

    @Override
    public boolean mends(ByteBuffer event, long haltedAt) {
        try {
            // One that keeps a part of the live state must come from a replica that has halted at the same place.
            // A parent and a child always keep what has passed between them.
            Model live = model;
            boolean related = entry.settings().containsKey("parent")
                    || (live != null && live.clickedRows().isOpen());
            return StoredState.event(event, level()).event() instanceof Event.Restore restore
                    && ((!related && (restore.cause().isRebuilt() || restore.cause() == Event.Cause.UPLOAD))
                            || restore.undone().failed().contains(haltedAt));
        } catch (IOException | RuntimeException unreadable) {
            return false;
        }
    }

    private void recoverFrom(StoredState stored) {
        stored.monitor().segmentBy(stored.model().status().settings().segments());
        monitor = stored.monitor();
        stored.model().countUndefinedLogitsIn(undefinedLogits);
        history = stored.history();
        ownPin = "";
        halfApplied = false;
        lineage = new SecureRandom().nextLong();
        model = stored.model();
    }

    @Override
    public void pinnedAs(RestoreSnapshotId pin) {
        ownPin = pin.name();
    }

    @Override
    public FormatLevel level() {
        return history.level();
    }

    @Override
    public void write(StateSink out) {
        new StoredState(history, monitor, model()).write(out);
    }

    @Override
    public Receipt apply(long position, ByteBuffer event, Log log) throws IOException {
        try {
            halfApplied = false;
            TimedEvent timed = StoredState.event(event, history.level());
            history = history.at(StoredState.levelAfter(event, history.level()));
            Receipt receipt = apply(position, timed, log);
            afterRecord.accept(position);
            return receipt;
        } catch (Refusal refusal) {
            throw refusal;
        } catch (IOException | RuntimeException | Error e) {
            halfApplied = true;
            cutter.stop();
            throw e;
        } finally {
            if (cutter.isTracking()) {
                cutter.passed(model().servingState(), stamp(position + 1));
            }
        }
    }

    /**
     * Cuts a delta for the followers. No record may be applied meanwhile, and the next is the one at {@code position}.
     */
    void cutDelta(WeightsFeed feed, long position) {
        if (halfApplied) {
            throw new Refusal(Reason.UNAVAILABLE, "the model is waiting for its storage");
        }
        cutter.cut(feed, model().servingState(), stamp(position));
    }

    /**
     * Two processes give the same stamp only to the same weights. So it has the release, and below the newest level the
     * process too. The time tells apart two logs that have grown differently from one backup.
     */
    private long stamp(long position) {
        long origin = level() == FormatLevel.NEWEST ? FormatLevel.NEWEST.number() : lineage;
        return Cursor.stamp(
                entry.incarnation(),
                LongStream.of(origin, position, version(), latestTime()).reduce(entry.incarnation(), Hashes::pair));
    }

    private Receipt apply(long position, TimedEvent timed, Log log) throws IOException {
        if (timed.event() instanceof Event.Restore restore) {
            return restore(timed, restore, position, log);
        }
        rows = rows == null ? new TrailingReader(log) : rows;
        try {

            Receipt receipt = model().apply(timed, new Delivery(position, rows, List.of(), betweenRows, monitor));
            monitor.applied(timed, receipt, model());
            return receipt;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void closeReaders() throws IOException {
        if (rows != null) {
            rows.close();
        }
    }

    @Override
    public long logFrom() {
        return model().status().logFrom();
    }

    @Override
    public long minLogBetweenSnapshots() {
        return 2 * model().status().join().bytes();
    }

    private Receipt restore(TimedEvent timed, Event.Restore restore, long position, Log log) throws IOException {
        if (restore.restores() != history.restores()) {
            throw new Refusal(Reason.CONFLICT, "another rollback, undo or upload came first; look, and try again");
        }
        if (restore.cause() == Event.Cause.RAISE) {
            return raise(restore, position, log);
        }
        Model stored = loadPinned(restore, position, log);
        long storedVersion = restore.cause() == Event.Cause.TAKE_BACK
                ? restore.undone().after()
                : stored.status().version();
        Model old = model();
        old.announce(timed.time(), monitor);
        Model next = stored;
        if (restore.cause() == Event.Cause.UPLOAD_LEARNER) {
            old.adoptLearner(stored);
            next = old;
        } else {
            if (restore.withIds()) {
                old.takeIdsOf(stored);
            }
            stored.takeOverFrom(old, restore.cause());
            stored.countUndefinedLogitsIn(undefinedLogits);
        }
        next.reconfigure(restore.settings());
        if (restore.undone().thaws()) {
            next.thaw();
        }
        counters.replace(next);
        if (restore.cause() == Event.Cause.UPLOAD) {
            next.countImpressionsLostFrom(old);
        }
        model = next;
        history = history.after(restore, position);

        var receipt = new Receipt(1, 0, next.status().version());
        monitor.segmentBy(next.status().settings().segments());
        monitor.restored(timed, restore, receipt, storedVersion, next);
        return receipt;
    }

    private Receipt raise(Event.Restore raise, long position, Log log) throws IOException {
        if (level() != FormatLevel.NEWEST) {
            if (!raise.snapshot().equals(ownPin)) {
                // A heap that holds the model once must be able to recover it, and nothing is served during a recovery.
                model = caughtUp ? model : null;
                Model stored = loadPinned(raise, position, log);
                stored.countUndefinedLogitsIn(undefinedLogits);
                counters.replace(stored);
                model = stored;
            }
            history = history.after(raise, position);
        }
        return new Receipt(0, 0, version());
    }

    /** Loads the state that a restore names. One that was rebuilt is brought up to the restore's own position. */
    private Model loadPinned(Event.Restore restore, long position, Log log) throws IOException {
        RestoreSnapshotId pin = RestoreSnapshotId.parse(restore.snapshot()).orElseThrow();
        Model stored = snapshots.load(pin.name(), pin.position(), in -> SnapshotFile.parse(in, settings -> {}));
        StateReader.require(
                restore.checksum().isEmpty() || stored.stateChecksum().equals(restore.checksum()),
                snapshots.describe(pin.name()) + " is not the state that the log names");
        if (restore.cause().isRebuilt()) {
            new Rebuild(stored, pin.position(), history, restore.undone()).advance(log, position);
        }
        return stored;
    }

    @Override
    public void caughtUp() {
        caughtUp = true;
        standIn = null;
        counters.countFrom(model());
    }

    @Override
    public List<ByteBuffer> wanted() {
        return ticks.wanted(model().status(), clock.millis());
    }

    @Override
    public long restoreFloor() {
        return history.floor();
    }

    @Override
    public long positionNaming(RestoreSnapshotId snapshot) {
        return history.namedAt(snapshot);
    }

    @Override
    public long version() {
        return model().status().version();
    }

    @Override
    public long latestTime() {
        return model().latestTime();
    }
}
