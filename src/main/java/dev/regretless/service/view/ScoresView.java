package dev.regretless.service.view;

import dev.regretless.measure.ScoreSums;
import org.jspecify.annotations.Nullable;

/**
 * The meters of some examples. A figure that is not defined is null.
 *
 * @param examples a plain count, as is {@code clicks}; the other figures are weighted
 */
public record ScoresView(
        long examples,
        long clicks,
        double predictedClicks,
        @Nullable Double clickRate,
        @Nullable Double predictedRate,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double calibration) {
    static ScoresView of(ScoreSums sums) {
        return new ScoresView(
                Math.round(sums.examples()),
                Math.round(sums.clickCount()),
                sums.predictedClicks(),
                ScoreSums.ratio(sums.clicks(), sums.weight()),
                ScoreSums.ratio(sums.predictedClicks(), sums.weight()),
                sums.logLoss(),
                sums.normalizedEntropy(),
                sums.calibration());
    }
}
