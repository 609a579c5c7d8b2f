package dev.regretless.follow;

import dev.regretless.predict.ServingState;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.TableExport;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills the feed of a model that learns. It tracks changes only while the model is followed. No record may be applied
 * during any of its methods, and only one may be called at a time.
 */
public final class DeltaCutter {
    /**
     * Learning waits while a delta is cut, and a follower holds it whole. So once this much has changed, the writer
     * cuts one whether or not anyone has asked. One record is never split.
     */
    private static final long MAX_DELTA_BYTES = 16 << 20;

    /**
     * A delta also takes no more than this part of the ring, so that a full copy which is being sent finds its place
     * there.
     */
    private static final int RING_PARTS = 4;

    /** The feed of the last cut, while changes are tracked. */
    private @Nullable WeightsFeed tracked;

    private List<TableExport> tables = List.of();

    /** Those of the last cut, and of each state since. */
    private LongStream.Builder stamps = LongStream.builder();

    private int stampCount;

    public boolean isTracking() {
        return tracked != null;
    }

    /** Notes the state after a record. It is for while {@link #isTracking}. */
    public void passed(ServingState state, long stamp) {
        long most = Math.min(
                MAX_DELTA_BYTES, DeltaRing.bytesFor(state.predictor().settings().memoryBytes()) / RING_PARTS);
        if (tracked == null || !tracked.isFollowed() || !tracks(state)) {
            stop();
        } else if (stampCount == Delta.MAX_STAMPS
                || tables.stream().mapToLong(TableExport::changedBytes).sum() >= most) {
            cut(tracked, state, stamp);
        } else {
            addStamp(stamp);
        }
    }

    /** Adds the delta up to this state to the feed. Other tables than before, as after an undo, begin a new ring. */
    public void cut(WeightsFeed feed, ServingState state, long stamp) {
        DeltaRing ring = feed.ring();
        long now = System.nanoTime();
        DeltaRing.Newest last = ring.newest();
        if (last == null || !tracks(state)) {
            stop();
            tables = state.tables().stream().map(TableExport::new).toList();
            tables.forEach(TableExport::track);
            tracked = feed;
            ring.restart(new DeltaRing.Newest(SmallState.of(state, stamp), tables, now));
        } else if (last.state().cursor().stamp() == stamp) {
            ring.confirm(now);
        } else {
            append(ring, last, state, stamp, now);
        }
        forgetStamps();
        addStamp(stamp);
    }

    private void append(DeltaRing ring, DeltaRing.Newest last, ServingState state, long stamp, long now) {
        try {
            var delta = new Delta(
                    last.state().cursor().version(),
                    stamps.build().filter(earlier -> earlier != stamp).toArray(),
                    SmallState.of(state, stamp),
                    tables.stream().map(TableExport::takeChanges).toList());
            ring.append(
                    delta, now, DeltaRing.bytesFor(state.predictor().settings().memoryBytes()));
        } catch (RuntimeException | Error e) {
            // Some changes may have been taken, and the next delta would lack them.
            stop();
            throw e;
        }
    }

    /** Lets go of the tables and the deltas. */
    public void stop() {
        tables.forEach(TableExport::stopTracking);
        tables = List.of();
        forgetStamps();
        if (tracked != null) {
            tracked.ring().restart(null);
            tracked = null;
        }
    }

    private void addStamp(long stamp) {
        stamps.add(stamp);
        stampCount++;
    }

    private void forgetStamps() {
        stamps = LongStream.builder();
        stampCount = 0;
    }

    private boolean tracks(ServingState state) {
        List<FeatureTable> read = state.tables();
        return read.size() == tables.size()
                && IntStream.range(0, read.size()).allMatch(i -> tables.get(i).isOf(read.get(i)));
    }
}
