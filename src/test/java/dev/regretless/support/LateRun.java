package dev.regretless.support;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.ScoreHistogram;
import java.util.ArrayDeque;

/**
 * How a learner does when each label comes ten minutes after its row was served.
 *
 * @param topHundredth predicted over observed clicks among the highest scores, as is {@code topTenth}
 */
public record LateRun(double loss, double topHundredth, double topTenth) {
    private static final long DELAY_MILLIS = 600_000;

    /** In a log without times, a row comes every second. */
    private static final long MILLIS_A_ROW = 1000;

    /** Judges the rows from position {@code from} on. */
    public static LateRun of(HashedLog log, Learner learner, int from) {
        var waiting = new ArrayDeque<Example>();
        var scores = new ScoreHistogram();
        double loss = 0;
        var row = new Example();
        for (ExampleBatch.Cursor cursor = log.rows().cursor(); cursor.next(row); row = new Example()) {
            row.setTime(row.time() == Example.NO_TIME ? MILLIS_A_ROW * cursor.position() : row.time());
            while (!waiting.isEmpty() && waiting.peek().time() + DELAY_MILLIS <= row.time()) {
                Example due = waiting.poll();
                learner.learn(due.features(), due.click(), due.weight(), due.served());
            }
            double logit = learner.logit(HashedLog.INTERCEPT.expand(row.features()));
            row.setServed(Logistic.sigmoid(logit));
            learner.show(row.features());
            waiting.add(row);
            if (cursor.position() > from) {
                loss += Logistic.loss(logit, row.click());
                scores.add(row, row.weight(), logit);
            }
        }
        return new LateRun(
                loss / (log.rows().count() - from),
                requireNonNullElse(scores.calibrationOfTop(0.01), Double.NaN),
                requireNonNullElse(scores.calibrationOfTop(0.1), Double.NaN));
    }
}
