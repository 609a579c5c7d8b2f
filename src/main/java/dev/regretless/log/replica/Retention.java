package dev.regretless.log.replica;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How much history is kept for rollback and undo. The two newest snapshots and the log since the older one are always
 * kept, so that one damaged snapshot loses no data.
 *
 * @param snapshots the maximum number of snapshots for each model
 * @param age how far back the log should reach
 * @param logBytes the maximum size of each model's log, which takes precedence over {@code age}
 */
public record Retention(int snapshots, Duration age, long logBytes) {
    private static final int ALWAYS = 2;
    private static final Duration MAX_LEAD = Duration.ofDays(1);

    public static final Retention LEAST = new Retention(ALWAYS, Duration.ZERO, 0);

    /** The snapshots to keep, and the position from which the log is needed. */
    public record Plan(List<SnapshotId> kept, long logFrom) {}

    /**
     * Returns those of the marked snapshots that thinning spares, which are the newest. Both lists are oldest first.
     */
    public List<SnapshotId> spared(List<SnapshotId> marked) {
        return marked.subList(Math.max(0, marked.size() - Math.max(0, snapshots - ALWAYS) / 2), marked.size());
    }

    /**
     * Chooses which snapshots to keep, from a list that is sorted oldest first.
     *
     * @param floor the earliest position from which an undo can start; thinning spares the first snapshot at or after
     *     it
     * @param spared others that thinning spares
     */
    public Plan plan(List<SnapshotId> all, long now, long floor, List<SnapshotId> spared) {
        if (all.size() < ALWAYS) {
            return new Plan(all, 0);
        }
        long newestBytes = all.get(all.size() - 1).logBytes();
        var kept = new ArrayList<>(all);
        while (kept.size() > ALWAYS
                && (isOld(kept.get(1), now) || newestBytes - kept.get(0).logBytes() > logBytes)) {
            kept.remove(0);
        }
        while (kept.size() > Math.max(ALWAYS, snapshots)) {
            kept.remove(mostCrowded(kept, now, floor, spared));
        }
        // Until some snapshot is as old as the retention age, the oldest restore point is the empty model, which needs
        // the whole log.
        boolean fromEmpty = !isOld(all.get(0), now) && newestBytes <= logBytes;
        return new Plan(kept, fromEmpty ? 0 : kept.get(0).position());
    }

    /** One that is dated far ahead was taken under a wrong clock, and would otherwise be kept until that date. */
    private boolean isOld(SnapshotId snapshot, long now) {
        return snapshot.createdAt() <= now - age.toMillis() || snapshot.createdAt() - now > MAX_LEAD.toMillis();
    }

    /**
     * Returns the index of the snapshot whose removal leaves the smallest gap relative to its age, so that older
     * snapshots end up further apart. A gap longer than {@code age} comes last, since the snapshot before it cannot go
     * until the one after it is old.
     */
    private int mostCrowded(List<SnapshotId> kept, long now, long floor, List<SnapshotId> spared) {
        return IntStream.range(1, kept.size() - ALWAYS)
                .filter(i -> !spared.contains(kept.get(i)))
                .filter(i -> kept.get(i - 1).position() >= floor || kept.get(i).position() < floor)
                .boxed()
                .min(Comparator.comparing((Integer i) -> gapWithout(kept, i) > age.toMillis())
                        .thenComparingDouble(i -> (double) gapWithout(kept, i)
                                / (double) Math.max(1, now - kept.get(i).createdAt())))
                .orElse(0);
    }

    private static long gapWithout(List<SnapshotId> kept, int i) {
        return kept.get(i + 1).createdAt() - kept.get(i - 1).createdAt();
    }
}
