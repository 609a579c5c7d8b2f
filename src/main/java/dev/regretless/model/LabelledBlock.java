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
    static final int ROWS = 32;

    private final List<Row> rows = Stream.generate(Row::new).limit(ROWS).toList();
    private int size;

    /** One row, with what the stages need to know of it, and the scores that the first stage gives it. */
    static final class Row {
        private static final Example BLANK = new Example();
        private static final Score UNSCORED = Score.of(0);

        Example example = BLANK;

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
    }

    /** Adds an example, which is not copied, and returns whether the block is now full. */
    boolean add(Example example, double otherWeight, double shownScore, long key, boolean scoreOnly) {
        Row row = rows.get(size++);
        row.example = example;
        row.otherWeight = otherWeight;
        row.shownScore = shownScore;
        row.key = key;
        row.scoreOnly = scoreOnly;
        return size == ROWS;
    }

    @Override
    public Iterator<Row> iterator() {
        return rows.subList(0, size).iterator();
    }

    void clear() {
        size = 0;
    }
}
