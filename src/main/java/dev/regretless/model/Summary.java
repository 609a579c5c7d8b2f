package dev.regretless.model;

import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.Tally;
import dev.regretless.measure.regret.Regret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How well a model has predicted. A figure that is not defined yet is null.
 *
 * @param examples a plain count, as is {@code clicks}; the other figures are weighted
 * @param normalizedEntropy the log loss over that of the best constant rate, so below 1 is better than that
 * @param calibration predicted over observed clicks
 */
public record Summary(
        long examples,
        long clicks,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double auc,
        @Nullable Double calibration,
        long features,
        Regret regret,
        List<Tally.Bin> calibrationBins,
        LabelOrder.Status labelOrder,
        @Nullable NamedInteractions interactions) {
    /** The model as it is now, beside the regret intervals that were last solved. */
    public static Summary of(Model model, Regret regret) {
        ModelStatus status = model.status();
        Tally tally = status.tally();
        return new Summary(
                tally.exampleCount(),
                tally.clickCount(),
                ratio(tally.loss(), tally.weight()),
                ratio(tally.loss(), tally.constantLoss()),
                model.auc(),
                ratio(tally.predictedClicks(), tally.clicks()),
                status.features(),
                regret.with(tally),
                tally.bins(),
                status.labelOrder(),
                status.interactions());
    }

    /** Returns null unless the denominator is positive. */
    public static @Nullable Double ratio(double numerator, double denominator) {
        return denominator > 0 ? numerator / denominator : null;
    }
}
