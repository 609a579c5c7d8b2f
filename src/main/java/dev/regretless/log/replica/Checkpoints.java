package dev.regretless.log.replica;

import dev.regretless.state.StateSink;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a stream's snapshots, and prunes the snapshots and log records that are no longer needed. Any pod may do either
 * at any time.
 */
public final class Checkpoints {
    private static final System.Logger LOG = System.getLogger(Checkpoints.class.getName());

    /** How long a hold lasts at most, and an unreferenced restore snapshot, whose event may be about to be logged. */
    private static final Duration PIN_GRACE = Duration.ofHours(1);

    /** Each attempt pauses the writer, so a failed snapshot is retried only after this multiple of its duration. */
    private static final int RETRY_BACKOFF_FACTOR = 10;

    private final Replica<?> replica;
    private final StateMachine<?> machine;
    private final StreamSnapshots snapshots;
    private final SnapshotPolicy policy;
    private final RollingUpgrade upgrade;

    /** Scales the snapshot thresholds differently in each pod, so that usually only one pod takes each snapshot. */
    private final double jitter = ThreadLocalRandom.current().nextDouble(0.9, 1);

    private final AtomicInteger holds = new AtomicInteger();
    private final Object pruning = new Object();
    private volatile SnapshotId newest;

    /**
     * When the newest was taken, on this process's clock. A snapshot that is dated ahead counts from when it is seen.
     */
    private volatile long newestAt;

    private volatile long prunedAt;
    private volatile @Nullable String failure;
    private long retryAt = System.nanoTime();

    public Checkpoints(Replica<?> replica, StateMachine<?> machine, StreamSnapshots snapshots, SnapshotPolicy policy) {
        this.replica = replica;
        this.machine = machine;
        this.snapshots = snapshots;
        this.policy = policy;
        this.upgrade = new RollingUpgrade(machine, snapshots, policy);
        this.newest = SnapshotId.EMPTY;
        this.newestAt = policy.clock().millis();
    }

    /** Returns a snapshot that covers every applied record. It takes a new one only if there is none yet. */
    public synchronized SnapshotId take() throws IOException {
        replica.requireLive();
        if (refresh() && newest.position() >= replica.position()) {
            return newest;
        }
        try (StreamSnapshots.Draft draft = snapshots.draft()) {
            SnapshotId id = replica.whilePaused(() -> {
                replica.log().seal();
                draft.write(replica.position(), machine::write);
                long now = Math.max(policy.clock().millis(), machine.latestTime());
                return new SnapshotId(
                        replica.position(),
                        machine.version(),
                        now,
                        replica.logBytes(),
                        Math.min(replica.position(), machine.logFrom()),
                        upgrade.prefix());
            });
            draft.commit(id.name());
            see(id);
            return id;
        } catch (IOException e) {
            failure = String.valueOf(e.getMessage());
            throw e;
        }
    }

    /** Takes a snapshot that thinning spares, for an operator who may want to roll back to it. */
    public SnapshotId keep() throws IOException {
        SnapshotId taken = take();
        snapshots.mark(taken);
        return taken;
    }

    /** Why the latest snapshot failed, or null if there has been one since. */
    public @Nullable String failure() {
        return failure;
    }

    /** A state that is to be pinned, with its name and the event that will name it. */
    public record Pin<E>(RestoreSnapshotId id, Consumer<StateSink> state, E event) {}

    /**
     * Stores the live state as a pin, and returns its event. The writer is paused only while the local file is written.
     */
    public <E> E pin(Supplier<Pin<E>> whilePaused) throws IOException {
        try (StreamSnapshots.Draft draft = snapshots.draft()) {
            Pin<E> pin = replica.whilePaused(() -> {
                Pin<E> live = whilePaused.get();
                draft.write(live.id.position(), live.state);
                return live;
            });
            draft.commit(pin.id.name());
            return pin.event;
        }
    }

    /** Prunes, and takes a snapshot, if either is due. */
    public void maintain() throws IOException {
        long now = policy.clock().millis();
        // The clock may have been set back.
        newestAt = Math.min(newestAt, now);
        if (!replica.isLive()) {
            return;
        }
        upgrade.renewHold(now);
        // This comes first, since a full disk has room for a snapshot only once the expired ones have gone.
        if (Math.abs(now - prunedAt) > policy.interval().toMillis()) {
            prunedAt = now;
            refresh();
            prune();
        }
        if (isDue(now) && System.nanoTime() - retryAt >= 0 && (!refresh() || isDue(now))) {
            long began = System.nanoTime();
            try {
                take();
            } catch (IOException e) {
                long rest = RETRY_BACKOFF_FACTOR * (System.nanoTime() - began);
                retryAt = System.nanoTime() + Math.min(rest, policy.interval().toNanos());
                throw e;
            }
            prune();
        }
    }

    /** Keeps every pod from pruning until the result is closed. It first waits for any pruning here to end. */
    public Closeable hold() throws IOException {
        Closeable stored = policy.shared() ? snapshots.hold(policy.clock().millis()) : () -> {};
        synchronized (pruning) {
            holds.incrementAndGet();
        }
        return () -> {
            holds.decrementAndGet();
            try {
                stored.close();
            } catch (IOException e) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Pruning of " + snapshots.stream() + " waits for a hold to expire: " + e);
            }
        };
    }

    public synchronized void prune() throws IOException {
        // A pod that is behind or halted does not know which restore snapshots the log refers to, so it must not prune.
        if (holds.get() == 0 && replica.catchUp() && replica.halt() == null) {
            synchronized (pruning) {
                pruneUnlessHeld(policy.clock().millis());
            }
        }
    }

    private void pruneUnlessHeld(long now) throws IOException {
        // A snapshot is stored before it is marked, so the marks are listed first.
        List<SnapshotId> marked = snapshots.marked();
        List<SnapshotId> valid = snapshots.list();
        List<SnapshotId> spared = policy.retention().spared(marked);
        Retention.Plan plan = upgrade.plan(
                valid,
                now,
                replica.logBytes(),
                replica.log().start(),
                kept -> policy.retention().plan(kept, now, machine.restoreFloor(), spared));
        if (isHeld(now)) {
            return;
        }
        for (SnapshotId snapshot : marked) {
            if (!spared.contains(snapshot) || !plan.kept().contains(snapshot)) {
                snapshots.unmark(snapshot);
            }
        }
        long logFrom = Math.max(plan.logFrom(), replica.log().start());
        for (SnapshotId snapshot : snapshots.listAll()) {
            if (valid.contains(snapshot) ? !plan.kept().contains(snapshot) : snapshot.position() < logFrom) {
                snapshots.delete(snapshot.name());
            }
        }
        long needed = plan.kept().stream().mapToLong(SnapshotId::logFrom).reduce(logFrom, Math::min);
        for (RestoreSnapshotId pin : snapshots.restoreSnapshots()) {
            long namedAt = machine.positionNaming(pin);
            if (namedAt >= logFrom || (namedAt < 0 && now - pin.createdAt() < PIN_GRACE.toMillis())) {
                needed = Math.min(needed, pin.logFrom());
            } else {
                snapshots.delete(pin.name());
            }
        }
        // Another pod may have taken a hold meanwhile.
        if (!isHeld(now)) {
            replica.log().dropBefore(needed);
        }
    }

    private boolean isHeld(long now) throws IOException {
        return holds.get() > 0 || (policy.shared() && snapshots.isHeld(now, PIN_GRACE));
    }

    /** Returns the time since the newest snapshot, or since this process opened the model if there is none. */
    public Duration age() {
        return Duration.ofMillis(Math.max(0, policy.clock().millis() - newestAt));
    }

    /** The size of the log that a restart would have to apply. */
    public long uncoveredBytes() {
        return Math.max(0, replica.logBytes() - newest.logBytes());
    }

    private boolean isDue(long now) {
        return uncoveredBytes() > 0
                && ((double) (now - newestAt)
                                >= jitter * (double) policy.interval().toMillis()
                        || (double) uncoveredBytes()
                                >= jitter
                                        * (double) Math.max(policy.afterLogBytes(), machine.minLogBetweenSnapshots()));
    }

    /** Looks for other pods' snapshots, and returns whether there are any snapshots at all. */
    private boolean refresh() throws IOException {
        List<SnapshotId> stored =
                snapshots.list().stream().filter(upgrade::isOwn).toList();
        if (!stored.isEmpty()) {
            see(stored.get(stored.size() - 1));
        }
        return !stored.isEmpty();
    }

    private void see(SnapshotId snapshot) {
        if (!snapshot.equals(newest)) {
            newestAt = Math.min(snapshot.createdAt(), policy.clock().millis());
            newest = snapshot;
            failure = null;
        }
    }
}
