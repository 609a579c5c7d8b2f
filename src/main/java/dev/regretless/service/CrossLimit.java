package dev.regretless.service;

import dev.regretless.feature.Crosses;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.model.ModelStatus;
import java.util.List;

/**
 * Holds a challenger's crosses to the limits on the features of a row and of a request. A challenger must never make a
 * write fail, so a row past either gets a note, and that challenger learns it without its crosses.
 */
final class CrossLimit {
    private final RowVariants variants;
    private final Crosses crosses;
    private final int perRow;
    private final Features selected = new Features();
    private double leftInRequest;

    private CrossLimit(FeatureSettings features, ServiceLimits limits) {
        this.variants = new RowVariants(features);
        this.crosses = new Crosses(features.crosses());
        this.perRow = limits.input().features();
        this.leftInRequest = (double) limits.request().features();
    }

    /** Returns the limits for one request.  */
    static List<CrossLimit> of(ModelStatus model, ServiceLimits limits) {
        return model.challengers().stream()
                .map(challenger -> challenger.chosen().settings().features())
                .filter(features -> !features.crosses().isEmpty()
                        && !features.crosses()
                                .equals(model.settings().features().crosses()))
                .map(features -> new CrossLimit(features, limits))
                .toList();
    }

    /** Takes a row that has its variants. */
    void check(Features row) {
        double crossed = crosses.count(variants.select(row, selected)) + selected.size();
        if (crossed > Math.min(perRow, leftInRequest)) {
            variants.appendTooLarge(row);
        } else {
            leftInRequest -= crossed;
        }
    }
}
