package dev.regretless.engine;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Takes a journal's snapshots, and frees what they make needless. Any pod may do either, at any time. */
final class Checkpoints {
    /** A pin that no event names may belong to a restore that is about to be logged. */
    private static final Duration PIN_GRACE = Duration.ofHours(1);

    /** Each try holds up the writer, so a failed snapshot is tried again after this many times as long as it took. */
    private static final int RETRY_PATIENCE = 10;

    private final Journal<?> journal;
    private final Machine<?> machine;
    private final Shelf shelf;
    private final EngineSettings settings;
    private final Retention retention;
    private final Supplier<History> history;

    /** Pods wait for different times, so that one's snapshot is usually there before the next one's is due. */
    private final double patience = ThreadLocalRandom.current().nextDouble(0.9, 1);

    private final AtomicInteger holds = new AtomicInteger();
    private volatile SnapshotId newest;
    private volatile long prunedAt;
    private long retryAt = System.nanoTime();

    Checkpoints(
            Journal<?> journal,
            Machine<?> machine,
            Shelf shelf,
            EngineSettings settings,
            Retention retention,
            Supplier<History> history) {
        this.journal = journal;
        this.machine = machine;
        this.shelf = shelf;
        this.settings = settings;
        this.retention = retention;
        this.history = history;
        this.newest = new SnapshotId(0, 0, settings.clock().millis(), 0);
    }

    /** Returns a snapshot that covers all that has been applied, which is a new one unless there is one. */
    synchronized SnapshotId take() throws IOException {
        journal.requireLive();
        if (refresh() && newest.position() >= journal.position()) {
            return newest;
        }
        try (Shelf.Draft draft = shelf.draft()) {
            SnapshotId id = journal.still(() -> {
                journal.log().seal();
                draft.write(journal.position(), machine::write);
                long now = Math.max(settings.clock().millis(), machine.latestTime());
                return new SnapshotId(journal.position(), machine.version(), now, journal.logBytes());
            });
            draft.commit(id.name());
            newest = id;
            return id;
        }
    }

    /** Does what is due. */
    void maintain() throws IOException {
        long now = settings.clock().millis();
        if (!journal.isLive()) {
            return;
        }
        // This comes first, since a full disk has room for a snapshot only once the expired ones have gone.
        if (now - prunedAt > settings.snapshotInterval().toMillis()) {
            prunedAt = now;
            refresh();
            prune();
        }
        if (isDue(now) && System.nanoTime() - retryAt >= 0 && (!refresh() || isDue(now))) {
            long began = System.nanoTime();
            try {
                take();
            } catch (IOException e) {
                long rest = RETRY_PATIENCE * (System.nanoTime() - began);
                retryAt = System.nanoTime()
                        + Math.min(rest, settings.snapshotInterval().toNanos());
                throw e;
            }
            prune();
        }
    }

    /** Keeps this process from pruning until the result is closed. */
    Closeable hold() {
        holds.incrementAndGet();
        return holds::decrementAndGet;
    }

    synchronized void prune() throws IOException {
        long now = settings.clock().millis();
        // A pod that is behind does not know which pins the log names.
        if (holds.get() > 0 || !journal.catchUp()) {
            return;
        }
        List<SnapshotId> sound = shelf.list();
        Retention.Plan plan = retention.plan(sound, now, history.get().floor());
        long logFrom = Math.max(plan.logFrom(), journal.log().start());
        for (SnapshotId snapshot : shelf.listAll()) {
            if (sound.contains(snapshot) ? !plan.kept().contains(snapshot) : snapshot.position() < logFrom) {
                shelf.delete(snapshot.name());
            }
        }
        long needed = logFrom;
        for (Pin pin : shelf.pins()) {
            long namedAt = history.get().namedAt(pin);
            if (namedAt >= logFrom || (namedAt < 0 && now - pin.createdAt() < PIN_GRACE.toMillis())) {
                needed = Math.min(needed, pin.position());
            } else {
                shelf.delete(pin.name());
            }
        }
        journal.log().dropBefore(needed);
    }

    /** The time since the newest snapshot, or without one since this process opened the model. */
    Duration age() {
        return Duration.ofMillis(Math.max(0, settings.clock().millis() - newest.createdAt()));
    }

    /** The size of the log that a restart would have to apply. */
    long uncoveredBytes() {
        return Math.max(0, journal.logBytes() - newest.logBytes());
    }

    private boolean isDue(long now) {
        return uncoveredBytes() > 0
                && ((double) (now - newest.createdAt())
                                >= patience
                                        * (double) settings.snapshotInterval().toMillis()
                        || (double) uncoveredBytes() >= patience * (double) settings.snapshotBytes());
    }

    /** Looks for other pods' snapshots, and returns whether there are any snapshots at all. */
    private boolean refresh() throws IOException {
        List<SnapshotId> snapshots = shelf.list();
        if (!snapshots.isEmpty()) {
            newest = snapshots.get(snapshots.size() - 1);
        }
        return !snapshots.isEmpty();
    }
}
