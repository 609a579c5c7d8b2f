package dev.regretless.measure;

import org.jspecify.annotations.Nullable;

/**
 * How a predictor did on some examples. A figure that is not defined yet is null.
 *
 * @param examples a plain count, as is {@code clicks}; the other figures are weighted
 * @param normalizedEntropy the log loss over that of the best constant rate, so below 1 is better than that
 * @param calibration predicted over observed clicks
 */
public record Figures(
        long examples,
        long clicks,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double auc,
        @Nullable Double calibration) {
    public static Figures of(ScoreSums sums, @Nullable Double auc) {
        return new Figures(
                Math.round(sums.examples()),
                Math.round(sums.clickCount()),
                ScoreSums.ratio(sums.loss(), sums.weight()),
                ScoreSums.ratio(sums.loss(), sums.constantLoss()),
                auc,
                ScoreSums.ratio(sums.predictedClicks(), sums.clicks()));
    }
}
