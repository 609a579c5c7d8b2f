package dev.regretless.engine;

import dev.regretless.engine.restore.Rebuild;
import dev.regretless.engine.restore.RestoreHistory;
import dev.regretless.engine.restore.RestoreTarget;
import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.engine.restore.TrailingReader;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Hashes;
import dev.regretless.follow.DeltaCutter;
import dev.regretless.follow.WeightsFeed;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.monitor.Monitor;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.replica.CooperativeYield;
import dev.regretless.replica.RestoreSnapshotId;
import dev.regretless.replica.StateMachine;
import dev.regretless.replica.StreamSnapshots;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.store.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model as the follower of its log sees it. It applies restores, which need storage, and passes all else to the
 * model.
 */
final class ModelMachine implements StateMachine<Receipt>, RestoreTarget {
    private static final long MIN_TICK_MILLIS = 100;
    private static final long MAX_TICK_MILLIS = 1000;
    private static final long TICKS_A_WINDOW = 10;

    private final Catalog.Entry entry;
    private final StreamSnapshots snapshots;
    private final Clock clock;
    private final Duration undoReach;
    private final UndefinedLogits undefinedLogits;
    private final ProcessCounters counters = new ProcessCounters();
    private final DeltaCutter cutter = new DeltaCutter();
    private final Runnable betweenRows = new CooperativeYield()::offer;
    private volatile @Nullable Model model;
    private volatile RestoreHistory history = RestoreHistory.NONE;
    private volatile Monitor monitor;
    private long tickedAt;

    /**
     * Whether the last record failed on storage, and will come again. Replicas may have stopped at different places in
     * it, so no delta may be cut until it has been applied.
     */
    private boolean halfApplied;

    private @Nullable TrailingReader rows;

    ModelMachine(Catalog.Entry entry, StreamSnapshots snapshots, Clock clock, Duration undoReach) {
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
        return entry.seeded() ? Optional.empty() : Optional.of(new Model(entry.settingsAt(entry.defaults())));
    }

    @Override
    public boolean begin() {
        Optional<Model> empty = empty();
        empty.ifPresent(start -> recoverFrom(RestoreHistory.NONE, new Monitor(undoReach), start));
        return empty.isPresent();
    }

    @Override
    public Runnable parse(StateReader in) throws IOException {
        RestoreHistory storedHistory = RestoreHistory.read(in);
        Monitor storedMonitor = new Monitor(undoReach).read(in);
        Model stored = Model.read(in, settings -> {});
        return () -> recoverFrom(storedHistory, storedMonitor, stored);
    }

    @Override
    public void discard() {
        counters.countFrom(null);
        cutter.stop();
        model = null;
    }

    private void recoverFrom(RestoreHistory storedHistory, Monitor storedMonitor, Model stored) {
        storedMonitor.segmentBy(stored.status().settings().segments());
        monitor = storedMonitor;
        stored.countUndefinedLogitsIn(undefinedLogits);
        history = storedHistory;
        model = stored;
    }

    @Override
    public FormatLevel level() {
        return model().level();
    }

    @Override
    public void write(StateSink out) {
        history.write(out);
        monitor.write(out);
        model().write(out);
    }

    @Override
    public Receipt apply(long position, ByteBuffer event, Log log) throws IOException {
        try {
            halfApplied = false;
            return apply(position, TimedEvent.decode(event), log);
        } catch (IOException e) {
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

    /** The time tells apart two logs that have grown differently from one backup. */
    private long stamp(long position) {
        return Hashes.pair(Hashes.pair(Hashes.pair(entry.incarnation(), position), version()), latestTime());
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
        RestoreSnapshotId pin = RestoreSnapshotId.parse(restore.snapshot()).orElseThrow();
        Model stored = snapshots.load(pin.name(), pin.position(), in -> SnapshotFile.parse(in, settings -> {}));
        StateReader.require(
                stored.stateChecksum().equals(restore.checksum()),
                snapshots.describe(pin.name()) + " is not the state that the log names");
        if (restore.cause() == Event.Cause.UNDO) {
            new Rebuild(stored, pin.position(), history, restore.undone()).advance(log, position);
        }
        long storedVersion = stored.status().version();
        Model old = model();
        old.announce(timed.time(), monitor);
        Model next = stored;
        if (restore.cause() == Event.Cause.UPLOAD_LEARNER) {
            old.adoptLearner(stored);
            next = old;
        } else {
            stored.takeOverFrom(old, restore.cause());
            stored.countUndefinedLogitsIn(undefinedLogits);
        }
        counters.replace(next);
        model = next;
        history = history.after(restore, position);

        var receipt = new Receipt(1, 0, next.status().version());
        monitor.segmentBy(next.status().settings().segments());
        monitor.restored(timed, restore, receipt, storedVersion);
        return receipt;
    }

    @Override
    public void caughtUp() {
        counters.countFrom(model());
    }

    /** Returns a tick if impressions are due, or if some are pending and no recent event has moved the clock. */
    @Override
    public List<ByteBuffer> wanted() {
        ModelStatus status = model().status();
        long period = Math.max(
                MIN_TICK_MILLIS, Math.min(MAX_TICK_MILLIS, status.settings().clickWindowMillis() / TICKS_A_WINDOW));
        long now = clock.millis();
        boolean recent = Math.abs(now - status.time()) < period || Math.abs(now - tickedAt) < period;
        if (!status.join().isWaiting() || (recent && !status.join().backlog())) {
            return List.of();
        }
        tickedAt = now;
        return new TimedEvent(now, new Event.Tick()).encode();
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
