package dev.regretless.service.view;

import dev.regretless.measure.Figures;
import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.Tally;
import dev.regretless.measure.regret.Regret;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How well a model has predicted. {@code replay --json} prints it too. {@link Figures} describes the first seven
 * members.
 *
 * @param interactions null for a learner that does not look for any
 */
public record SummaryView(
        long examples,
        long clicks,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double auc,
        @Nullable Double calibration,
        @Nullable Double topCalibration,
        long features,
        Regret regret,
        List<Tally.Bin> calibrationBins,
        LabelOrder.@Nullable Status labelOrder,
        @Nullable InteractionsView interactions) {
    /** The model as it is now, beside the regret intervals that were last solved. */
    public static SummaryView of(Model model, Regret regret) {
        ModelStatus status = model.status();
        return of(status, status.tally(), Figures.of(status.tally().total(), model.scores()), regret);
    }

    /** The same, with meters that have counted only some of the model's examples. */
    public static SummaryView of(ModelStatus status, Tally tally, Figures figures, Regret regret) {
        return new SummaryView(
                figures.examples(),
                figures.clicks(),
                figures.logLoss(),
                figures.normalizedEntropy(),
                figures.auc(),
                figures.calibration(),
                figures.topCalibration(),
                status.features(),
                regret.with(tally),
                tally.bins(),
                status.labelOrder(),
                InteractionsView.of(status.interactions()));
    }
}
