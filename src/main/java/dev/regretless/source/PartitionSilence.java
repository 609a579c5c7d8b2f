package dev.regretless.source;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Tells a click partition that has stalled from one that is only quiet, by how many clicks the other partitions have
 * had since its last. That count does not depend on the volume of traffic. It is compared with the gaps that this
 * partition has had before, each weighted by its length, so a producer that fills one partition at a time raises no
 * alarm.
 */
final class PartitionSilence {
    /** With evenly spread clicks the typical gap is twice the mean, and this many come by chance once in 150,000. */
    private static final double TYPICAL_GAPS = 6;

    private static final int LEAST_CLICKS_A_PARTITION = 12;
    private static final int REGULAR_GAPS = 8;
    private static final double LEAST_MEMORY_CLICKS = 2000;
    private static final double MEMORY_GAPS = 20;

    private long silence;
    private long gaps;
    private double sum;
    private double squares;

    /** Counts a click of another partition. */
    void addOther() {
        silence++;
    }

    /** Ends a gap. One in which clicks were held back is no guide to the next. */
    void addOwn(boolean heldBack) {
        if (silence > 0 && !heldBack) {
            double gap = (double) silence;
            double kept = 1 / (1 + gap / Math.max(LEAST_MEMORY_CLICKS, MEMORY_GAPS * typical()));
            sum = sum * kept + gap;
            squares = squares * kept + gap * gap;
            gaps++;
        }
        silence = 0;
    }

    /** Whether it has had enough gaps to be judged by them. */
    boolean isRegular() {
        return gaps >= REGULAR_GAPS;
    }

    /** The longest silence that is no cause for doubt, in a topic with so many partitions. */
    double tolerance(int partitions) {
        return Math.max(TYPICAL_GAPS * typical(), LEAST_CLICKS_A_PARTITION * partitions);
    }

    long silence() {
        return silence;
    }

    private double typical() {
        return sum == 0 ? 0 : squares / sum;
    }

    void write(StateSink out) {
        out.putLong(silence);
        out.putLong(gaps);
        out.putDouble(sum);
        out.putDouble(squares);
    }

    void read(StateReader in) throws IOException {
        silence = in.getTotal();
        gaps = in.getTotal();
        sum = in.getSum();
        squares = in.getSum();
    }
}
