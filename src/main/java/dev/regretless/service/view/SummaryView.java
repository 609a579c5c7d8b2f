package dev.regretless.service.view;

import dev.regretless.model.Summary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON form of a {@link Summary}, which describes the members. {@code replay --json} prints it too. */
public record SummaryView(
        long examples,
        long clicks,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double auc,
        @Nullable Double calibration,
        long features,
        RegretView regret,
        List<Bin> calibrationBins,
        @Nullable LabelOrderView labelOrder,
        @Nullable InteractionsView interactions) {
    /** The examples whose probability was above the previous bin's {@code upTo} and at most this bin's. */
    public record Bin(double upTo, double examples, double clicks, double predictedClicks) {}

    public static SummaryView of(Summary summary) {
        return new SummaryView(
                summary.examples(),
                summary.clicks(),
                summary.logLoss(),
                summary.normalizedEntropy(),
                summary.auc(),
                summary.calibration(),
                summary.features(),
                RegretView.of(summary.regret()),
                summary.calibrationBins().stream()
                        .map(bin -> new Bin(bin.upTo(), bin.examples(), bin.clicks(), bin.predictedClicks()))
                        .toList(),
                LabelOrderView.of(summary.labelOrder()),
                InteractionsView.of(summary.interactions()));
    }
}
