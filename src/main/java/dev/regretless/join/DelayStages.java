package dev.regretless.join;

import java.util.Arrays;

/**
 * Cuts the time from the end of the click window to the horizon into stages, which are numbered from 0. The first lasts
 * half a window. Each later one ends twice as long after the window as the one before, or later still.
 * Times are in milliseconds.
 */
public final class DelayStages {
    static final int COUNT = 14;

    /** After so many stages, the rest grow as fast as it takes to reach the horizon. */
    private static final int DOUBLING = 10;

    private final long window;
    private final long[] ends = new long[COUNT];

    DelayStages(long window, long horizon) {
        this.window = window;
        long span = Math.max(0, horizon - window);
        long doubled = (window << (DOUBLING - 1)) / 2;
        double ratio = Math.max(2, StrictMath.pow((double) span / (double) doubled, 1.0 / (COUNT - DOUBLING)));
        for (int stage = 0; stage < COUNT; stage++) {
            long end = stage < DOUBLING
                    ? (window << stage) / 2
                    : Math.round((double) doubled * StrictMath.pow(ratio, stage + 1 - DOUBLING));
            ends[stage] = Math.min(span, end);
        }
    }

    long window() {
        return window;
    }

    long horizon() {
        return window + ends[COUNT - 1];
    }

    boolean isSameAs(DelayStages other) {
        return window == other.window && Arrays.equals(ends, other.ends);
    }

    /** How long after the window a stage begins. {@link #COUNT} gives the end of the last. */
    long start(int stage) {
        return stage == 0 ? 0 : ends[stage - 1];
    }

    /** Whether it lies beyond the horizon. */
    boolean isEmpty(int stage) {
        return start(stage) == end(stage);
    }

    long end(int stage) {
        return ends[stage];
    }

    /** The stage of a click with this delay. One beyond the horizon is given the last. */
    int of(long delay) {
        int stage = 0;
        while (stage < COUNT - 1 && delay - window > ends[stage]) {
            stage++;
        }
        return stage;
    }

    /** The first stage that an impression has not collected, if clicks counted for this long past its window. */
    int after(long overtime) {
        // A stage is taken as collected from its middle on.
        int stage = of(window + overtime);
        return 2 * overtime > start(stage) + end(stage) ? stage + 1 : stage;
    }
}
