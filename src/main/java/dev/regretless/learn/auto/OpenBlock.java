package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows that have been scored, and that the features have not learned yet. When a row is served, no label of its own
 * page has come. Were each row learned before the next is scored, the parts that weigh the features would learn to
 * trust such labels.
 *
 * <p>Blocks are cut by the count of rows, so they do not depend on how rows were divided among requests.
 */
final class OpenBlock {
    private static final int MAX_ROWS = 100;
    private static final int MAX_FEATURES = 8192;

    /** A block has one row for each so many that the model has seen, so a new model answers to its first update. */
    private static final int AGE_A_ROW = 500;

    private static final int ROW_BYTES = 120;
    private static final int FEATURE_BYTES = Long.BYTES + 3 * Integer.BYTES + Double.BYTES;

    private final RowBlock rows = new RowBlock(0);
    private final List<LearningStep> steps = new ArrayList<>();
    private final int[] ownSizes = new int[MAX_ROWS];
    private final Features row = new Features();

    /** What was looked up of each feature when its row was scored. It is not stored. */
    private int[] coordinates = new int[0];

    private int[] found = new int[0];

    /** Takes a row whose found terms follow its own features. */
    interface Visitor {
        void accept(Features all, int ownSize, LearningStep step);
    }

    /** Adds a row, with what has just been read of it. */
    void add(Features all, int ownSize, LinearRow read, LearningStep step) {
        int at = rows.features().size();
        ownSizes[steps.size()] = ownSize;
        rows.add(all);
        steps.add(step);
        if (found.length < at + all.size()) {
            coordinates = Arrays.copyOf(coordinates, 2 * at + all.size());
            found = Arrays.copyOf(found, coordinates.length);
        }
        System.arraycopy(read.coordinates, 0, coordinates, at, all.size());
        read.slots.copyTo(found, at, all.size());
    }

    /** Takes how many steps the model has taken. */
    boolean isFull(long age) {
        return steps.size() >= Math.min(MAX_ROWS, age / AGE_A_ROW)
                || rows.features().size() >= MAX_FEATURES;
    }

    /** Passes on its rows in their order, each with its coordinates and slots in {@code read}, and is then empty. */
    void close(LinearRow read, Visitor learner) {
        for (int r = 0; r < steps.size(); r++) {
            row.clear();
            rows.addRowTo(r, row);
            read.reserve(row.size());
            System.arraycopy(coordinates, rows.start(r), read.coordinates, 0, row.size());
            read.slots.recall(found, rows.start(r), row.size());
            learner.accept(row, ownSizes[r], steps.get(r));
        }
        rows.clear();
        steps.clear();
    }

    long bytes() {
        return (long) ROW_BYTES * steps.size()
                + (long) FEATURE_BYTES * rows.features().size();
    }

    void write(StateSink out) {
        Features all = rows.features();
        out.putLong(steps.size());
        for (int r = 0; r < steps.size(); r++) {
            out.putLong(rows.end(r) - rows.start(r));
            for (int i = rows.start(r); i < rows.end(r); i++) {
                out.putLong(all.key(i));
                out.putLong(all.tag(i));
                out.putDouble(all.value(i));
            }
            out.putLong(ownSizes[r]);
            steps.get(r).write(out);
        }
    }

    void read(StateReader in, LinearModel linear) throws IOException {
        var read = new LinearRow(false);
        for (int left = in.getCount(MAX_ROWS - 1); left > 0; left--) {
            row.clear();
            for (int size = in.getCount(MAX_FEATURES - rows.features().size()); size > 0; size--) {
                long key = in.getLong();
                StateReader.require(key != 0, "a row of its open block has an impossible feature");
                row.add(key, (int) in.getLong(), in.getDouble());
            }
            linear.find(row, read);
            StateReader.require(linear.index().locate(row, read.coordinates), "its open block has an unknown field");
            add(row, in.getCount(row.size()), read, LearningStep.read(in));
        }
    }
}
