package dev.regretless.log.replica;

import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a stream's storage is shared with the release before, until the stream's format level is raised. Neither release
 * knows what the other's state needs from the log, and only this one can read both kinds of snapshot. So this release
 * keeps the older pods from pruning, and prunes for both.
 */
final class RollingUpgrade {
    private static final System.Logger LOG = System.getLogger(RollingUpgrade.class.getName());

    /** A hold lives for an hour. */
    private static final Duration RENEWAL = Duration.ofMinutes(15);

    /** A pod that has taken no snapshot of a growing log for so many intervals is taken to be gone. */
    private static final int SILENT_INTERVALS = 3;

    private final StateMachine<?> machine;
    private final StreamSnapshots snapshots;
    private final SnapshotPolicy policy;

    /** When this release took its first snapshot, as far as this process knows. */
    private long firstOwnAt = Long.MAX_VALUE;

    private long heldAt;
    private boolean warned;

    RollingUpgrade(StateMachine<?> machine, StreamSnapshots snapshots, SnapshotPolicy policy) {
        this.machine = machine;
        this.snapshots = snapshots;
        this.policy = policy;
    }

    private boolean isUnderWay() {
        return machine.level() != FormatLevel.NEWEST;
    }

    /** The prefix of a snapshot that is taken now. */
    String prefix() {
        return isUnderWay() ? SnapshotId.OWN_PREFIX : "";
    }

    /** Whether a snapshot spares this release from taking one. Those of the older pods do not. */
    boolean isOwn(SnapshotId snapshot) {
        return snapshot.prefix().equals(prefix());
    }

    void renewHold(long now) throws IOException {
        if (policy.shared() && isUnderWay() && Math.abs(now - heldAt) >= RENEWAL.toMillis()) {
            snapshots.holdOlderPods(now);
            heldAt = now;
        }
    }

    /**
     * Chooses the snapshots to keep. While the older release may still run, or may be gone back to, its snapshots are
     * kept as if they were the only ones, and so are this release's.
     *
     * @param retained applies the retention to a list of snapshots
     */
    Retention.Plan plan(
            List<SnapshotId> all,
            long now,
            long logBytes,
            long logStart,
            Function<List<SnapshotId>, Retention.Plan> retained) {
        List<SnapshotId> older = all.stream().filter(id -> !isOwn(id)).toList();
        all.stream().filter(this::isOwn).forEach(own -> firstOwnAt = Math.min(firstOwnAt, own.createdAt()));
        if (!isUnderWay()) {
            return retained.apply(all);
        } else if (!keepsWayBack(older, now, logBytes, logStart)) {
            warnOnce();
            return retained.apply(all);
        }
        Retention.Plan theirs = retained.apply(older);
        Retention.Plan ours = retained.apply(all.stream().filter(this::isOwn).toList());
        return new Retention.Plan(
                Stream.concat(theirs.kept().stream(), ours.kept().stream()).toList(),
                Math.min(theirs.logFrom(), ours.logFrom()));
    }

    /** The older release could start for as long as an undo could reach back to the upgrade, and while it runs. */
    private boolean keepsWayBack(List<SnapshotId> older, long now, long logBytes, long logStart) {
        if (older.isEmpty() && logStart > 0) {
            return false;
        }
        SnapshotId newest = older.isEmpty() ? new SnapshotId(0, 0, 0, 0) : older.get(older.size() - 1);
        // A quiet model's newest snapshot may be days older than the upgrade.
        long age = now - Math.max(newest.createdAt(), Math.min(now, firstOwnAt));
        return age < SILENT_INTERVALS * policy.interval().toMillis()
                || (age < policy.retention().age().toMillis()
                        && logBytes - newest.logBytes() <= policy.retention().logBytes());
    }

    private void warnOnce() {
        if (!warned) {
            warned = true;
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The log of " + snapshots.stream()
                            + " is no longer kept for the release before,"
                            + " since the upgrade has outlasted"
                            + " snapshots.history or history-size. Raise the format level.");
        }
    }
}
