package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.measure.Score;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Labelled rows on their way through a model. Each stage takes all of them before the next begins: the serving learner,
 * each challenger, and the meters. Where a block ends changes nothing that is learned. For the model's writer.
 */
final class LabelledBlock implements Iterable<LabelledBlock.Row> {
    private static final int ROWS = 32;

    /** A row with more features ends its block, and its memory is not kept. */
    private static final int WIDE_ROW = 256;

    private final List<Row> rows = Stream.generate(Row::new).limit(ROWS).toList();
    private int size;

    /** One row, with what the stages need to know of it, and the scores that the first stage gives it. */
    static final class Row {
        private static final Score UNSCORED = Score.of(0);

        Example example = new Example();

        /** The weight that it has as a non-click. */
        double otherWeight;

        /** The probability that the serving learner gave this very row when it was shown, or NaN. */
        double shownScore;

        /** See {@link RowObserver#scored}. */
        long key;

        boolean scoreOnly;

        /** The learner's own score, by which an undo is judged. */
        Score own = UNSCORED;

        /** The score that the meters count: the served one if that is known, or else its own. */
        Score judged = UNSCORED;

        /** Whether it came with its label, and so has not been an impression. */
        boolean isExample() {
            return key > 0;
        }

        private boolean isWide() {
            return example.features().keys().length > WIDE_ROW;
        }
    }

    /** Returns the example that the next {@link #add} takes, for the caller to fill. */
    Example blank() {
        return rows.get(size).example;
    }

    /** Adds the {@link #blank} example, and returns whether the block is now full. */
    boolean add(double otherWeight, double shownScore, long key, boolean scoreOnly) {
        Row row = rows.get(size++);
        row.otherWeight = otherWeight;
        row.shownScore = shownScore;
        row.key = key;
        row.scoreOnly = scoreOnly;
        return size == ROWS || row.isWide();
    }

    @Override
    public Iterator<Row> iterator() {
        return rows.subList(0, size).iterator();
    }

    void clear() {
        if (size > 0 && rows.get(size - 1).isWide()) {
            rows.get(size - 1).example = new Example();
        }
        size = 0;
    }
}
