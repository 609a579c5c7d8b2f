package dev.regretless.measure;

import org.jspecify.annotations.Nullable;

/**
 * How a predictor did on some examples. A figure that is not defined yet is null.
 *
 * @param examples a plain count, as is {@code clicks}; the other figures are weighted
 * @param normalizedEntropy the log loss over that of the best constant rate, so below 1 is better than that
 * @param calibration predicted over observed clicks
 * @param topCalibration the same in the tenth of the examples with the highest probabilities
 */
public record Figures(
        long examples,
        long clicks,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double auc,
        @Nullable Double calibration,
        @Nullable Double topCalibration) {
    public static Figures of(ScoreSums sums, ScoreHistogram scores) {
        return new Figures(
                Math.round(sums.examples()),
                Math.round(sums.clickCount()),
                sums.logLoss(),
                sums.normalizedEntropy(),
                scores.auc(),
                sums.calibration(),
                scores.calibrationOfTop(TopTenth.SHARE));
    }
}
