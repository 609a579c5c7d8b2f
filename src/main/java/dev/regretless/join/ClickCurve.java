package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/** When in the window clicks come. It tells how many an impression should have had before its window has ended. */
final class ClickCurve {
    private static final int BINS = 15;

    /** The bin of a click that says nothing about the curve, since it counted only because its impression was held. */
    static final int NO_BIN = BINS;

    private static final double MEMORY_CLICKS = 500;

    /** Until clicks say otherwise, they are all expected at the window's end, which raises no false alarm. */
    private static final double PRIOR_CLICKS = 3;

    private final double[] clicks = new double[BINS];
    private double total;

    static int binOf(long delay, long window) {
        return delay > window ? NO_BIN : (int) Math.min(BINS - 1, Math.max(0, delay) * BINS / window);
    }

    /** The least delay of a click in a bin. */
    static long startOf(int bin, long window) {
        return window * bin / BINS;
    }

    void add(int bin) {
        if (bin == NO_BIN) {
            return;
        }
        clicks[bin]++;
        if (++total > MEMORY_CLICKS) {
            Arrays.setAll(clicks, each -> clicks[each] / 2);
            total /= 2;
        }
    }

    /** The share of a window's clicks that has come by an age, rounded down to a bin. */
    double shareBy(long age, long window) {
        if (age >= window) {
            return 1;
        }
        double sum = 0;
        for (int bin = binOf(age, window) - 1; bin >= 0; bin--) {
            sum += clicks[bin];
        }
        return sum / (total + PRIOR_CLICKS);
    }

    /** The age by which a share of the window's clicks has come, or 0 before there are any. */
    long ageFor(double share, long window) {
        int bins = 0;
        for (double sum = 0; bins < BINS && sum < share * total; bins++) {
            sum += clicks[bins];
        }
        return window * bins / BINS;
    }

    void reset() {
        Arrays.fill(clicks, 0);
        total = 0;
    }

    void write(StateSink out) {
        out.putDoubles(clicks);
        out.putDouble(total);
    }

    void read(StateReader in) throws IOException {
        in.getSums(clicks);
        total = in.getSum();
    }
}
