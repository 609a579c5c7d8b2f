package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some rows on their way from the thread that reads to the one that learns, with what else was read beside each. */
final class Chunk {
    private static final int BYTES = 1 << 18;
    static final int MAX_ROWS = 1024;

    final ExampleBatch batch = new ExampleBatch(BYTES);

    /** Each row's time, so that the next one's is known before it is read. */
    final long[] times = new long[MAX_ROWS];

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

    /** An empty chunk has room for any row. */
    boolean hasRoomFor(Example row) {
        return batch.count() == 0 || (batch.count() < MAX_ROWS && batch.hasRoomFor(row));
    }

    void add(Example row) {
        times[batch.count()] = row.time();
        batch.add(row);
    }

    /** The time of the row after this one, or its own if it is the last. */
    long timeAfter(int row) {
        return times[Math.min(row + 1, batch.count() - 1)];
    }

    void clear(boolean test) {
        Arrays.fill(gaps, 0, batch.count() + 1, 0);
        batch.clear();
        isTest = test;
    }
}
