package dev.regretless.migrate;

import dev.regretless.feature.Example;
import dev.regretless.join.Arrival;
import dev.regretless.join.ArrivalDecision;
import dev.regretless.join.JoinLoader;
import dev.regretless.join.JoinStatus;
import dev.regretless.state.StateReader;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The click join of release 0.2.0. Its impressions, clicks, counts, healthy past and late clicks carry over. Today's
 * guard judges the pending impressions afresh, and the watermark starts again with the next clicks.
 */
final class Level2Impressions {

    /** The flags, which share an impression's third word with a bin and its logit. */
    private static final int HAS_CLICK = 1;

    private static final int CLICKED = 2;
    private static final int UNDONE = 4;
    private static final int SCORE_ONLY = 8;
    private static final int TIMED = 16;
    private static final int WARM = 32;
    private static final int DROPPED = 64;
    private static final int BIN_SHIFT = 7;
    private static final int BIN_MASK = 15;
    /** Its first word has its time and the low bits of its position. */
    private static final int POSITION_SHIFT = 11;

    private static final int TIME_SHIFT = 22;

    /** The lengths, in words, of what is not carried over. */
    private static final int GUARD_WORDS = 16;

    private static final int LABEL_BLOCK_WORDS = 8;
    private static final int WATERMARK_WORDS = 35;
    private static final int REVIEW_WORDS = 5;

    private static final int LATE_BINS = 10;
    private static final int MAX_COHORTS = 1024;

    private final StateReader in;
    private final JoinLoader join;
    private final long window;
    private final KeyRing impressions = new KeyRing(3, KeyRing.MAX_CAPACITY);

    Level2Impressions(StateReader in, JoinLoader join, long window) {
        this.in = in;
        this.join = join;
        this.window = window;
    }

    void read() throws IOException {
        long newestArrival = in.getLong();
        impressions.read(in);
        readPast(false);
        join.readCurve(in);
        in.getLongs(GUARD_WORDS);
        join.readEarlyClicks(in);
        readPast(true);
        in.getLongs(LABEL_BLOCK_WORDS);

        long joined = in.getTotal();
        long late = in.getTotal();
        long impressionsSinceClick = in.getTotal();
        in.getLong();
        double estimatedLate = in.getSum();
        in.getDoubles(3);
        long futureTimes = in.getTotal();
        in.getLong();
        long[] delays = in.getLongs(JoinStatus.DELAY_EDGES_SECONDS.size() + 1);
        in.getLongs(WATERMARK_WORDS);
        join.readSample(in);
        readLateClicks();
        long head = in.getTotal();
        join.setCounts(new JoinLoader.Counts(
                joined, late, estimatedLate, in.getTotal(), delays, futureTimes, impressionsSinceClick));
        in.getLongs(REVIEW_WORDS);

        StateReader.require(
                impressions.first() <= head && head <= impressions.end(), "its pending impressions do not add up");
        join.startAt(impressions.first());
        for (var row = new Example(); impressions.size() > 0; impressions.removeFirst()) {
            move(impressions.first(), impressions.first() >= head, newestArrival, row);
        }
    }

    /** Four sums for each of the open period, the recent past and the longer one, and three for their variance. */
    private void readPast(boolean ofLabels) throws IOException {
        double[] sums = new double[3 * 4];
        in.getSums(sums);
        in.getDoubles(3);
        join.setPast(ofLabels, sums[0] + sums[4], sums[1] + sums[5]);
    }

    /** A cohort had its first entry, and then an entry, a time or 0 and an arrival for its start and for its end. */
    private void readLateClicks() throws IOException {
        long[] within = Arrays.copyOf(in.getLongs(LATE_BINS), JoinLoader.STAGES);
        long[] before = Arrays.copyOf(in.getLongs(LATE_BINS), JoinLoader.STAGES);
        List<long[]> cohorts = in.getList(MAX_COHORTS, cohort -> in.getLongs(9 + LATE_BINS));
        in.getBoolean();
        in.prepend(out -> {
            out.putLongs(within);
            out.putLongs(before);
            out.putLong(IntStream.range(0, LATE_BINS)
                    .map(bin -> within[bin] == 0 ? 0 : bin + 1)
                    .reduce(0, Math::max));
            out.putLong(cohorts.size());
            for (long[] old : cohorts) {
                long[] newest = cohorts.get(cohorts.size() - 1);
                long clock = -Math.max(old[2] == 0 ? 0 : newest[2] - old[2], newest[3] - old[3]);
                out.putLongs(new long[] {old[0], clock, clock});
                out.putLongs(Arrays.copyOfRange(old, 7, 9 + JoinLoader.STAGES));
            }
            out.putBoolean(false);
        });
        join.readLateClicks(in);
    }

    private void move(long entry, boolean pending, long newestArrival, Example row) {
        long time = impressions.get(entry, 0) >>> TIME_SHIFT;
        long elapsed = newestArrival - Integer.toUnsignedLong((int) (newestArrival - impressions.get(entry, 1)));
        long flags = impressions.get(entry, 2);
        float logit = Float.intBitsToFloat((int) (flags >>> Integer.SIZE));
        long lateDelay = window + Math.max(1, (window << ((flags >>> BIN_SHIFT) & BIN_MASK)) / 2);
        row.setId(impressions.key(entry));
        row.setTime((flags & TIMED) == 0 ? Example.NO_TIME : time);
        join.add(
                row,
                new Arrival(elapsed, time, impressions.get(entry, 0) >>> POSITION_SHIFT),
                new ArrivalDecision((flags & UNDONE) != 0, (flags & SCORE_ONLY) != 0, logit, (flags & WARM) != 0),
                (flags & CLICKED) != 0 ? 0 : (flags & HAS_CLICK) != 0 ? lateDelay : -1,
                pending,
                (flags & DROPPED) != 0);
    }
}
