package dev.regretless.engine.restore;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Features;
import dev.regretless.feature.Feed;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Event;
import dev.regretless.predict.Predictor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * How a model's probabilities for its latest examples and impressions would move, were it replaced.
 *
 * @param with the mean probability now, and {@code without} that of the replacement
 * @param meanChange the mean of the absolute changes, and {@code largestChange} the largest of them
 */
public record PredictionShift(long rows, double with, double without, double meanChange, double largestChange) {
    /** Keeps the latest rows of a log. */
    static final class Sample {
        private static final int ROWS = 2000;

        private final Deque<ExampleBatch> batches = new ArrayDeque<>();
        private long rows;

        void add(Event event) {
            if (event instanceof Event.Rows added && added.feed() != Feed.CLICKS) {
                batches.addLast(added.batch());
                rows += added.batch().count();
                while (rows - batches.getFirst().count() >= ROWS) {
                    rows -= batches.removeFirst().count();
                }
            }
        }

        /** Returns null if there are no rows. */
        @Nullable
        PredictionShift between(Predictor now, Predictor replacement) {
            var with = new DoubleSummaryStatistics();
            var without = new DoubleSummaryStatistics();
            var change = new DoubleSummaryStatistics();
            var row = new Example();
            var scratch = new Features();
            long older = rows - ROWS;
            for (ExampleBatch batch : batches) {
                for (ExampleBatch.Cursor cursor = batch.cursor(); cursor.next(row); ) {
                    if (older-- <= 0) {
                        double before = Logistic.sigmoid(now.loggedLogit(row.features(), scratch));
                        double after = Logistic.sigmoid(replacement.loggedLogit(row.features(), scratch));
                        with.accept(before);
                        without.accept(after);
                        change.accept(Math.abs(after - before));
                    }
                }
            }
            return rows == 0
                    ? null
                    : new PredictionShift(
                            with.getCount(),
                            with.getAverage(),
                            without.getAverage(),
                            change.getAverage(),
                            change.getMax());
        }
    }
}
