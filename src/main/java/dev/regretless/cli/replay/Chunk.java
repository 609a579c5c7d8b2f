package dev.regretless.cli.replay;

import dev.regretless.feature.ExampleBlock;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some rows on their way from the thread that reads to the one that learns, with what else was read beside each. */
final class Chunk {
    static final int MAX_ROWS = 256;

    final ExampleBlock rows = new ExampleBlock(MAX_ROWS);

    /** When each row's click came, if the file says so and it had one. */
    final long[] outcomeTimes = new long[MAX_ROWS];

    /** Each row's baseline probability, or NaN. */
    final double[] baselines = new double[MAX_ROWS];

    /** Each row's propensity, if the plan has a column for it. */
    final double[] propensities = new double[MAX_ROWS];

    /** Each row's value of the field that is broken down by, if there is one. */
    final @Nullable String[] groups = new String[MAX_ROWS];

    /** How many rows without a prediction come before each, and after the last. */
    final long[] gaps = new long[MAX_ROWS + 1];

    boolean isTest;

    /** The time of the next chunk's first row, once that has been read. */
    long nextTime = Long.MAX_VALUE;

    /** The time of the row after this one, or {@link Long#MAX_VALUE} if none follows. */
    long timeAfter(int row) {
        return row + 1 < rows.size() ? rows.get(row + 1).time() : nextTime;
    }

    void clear(boolean test) {
        Arrays.fill(gaps, 0, rows.size() + 1, 0);
        rows.clear();
        isTest = test;
        nextTime = Long.MAX_VALUE;
    }
}
