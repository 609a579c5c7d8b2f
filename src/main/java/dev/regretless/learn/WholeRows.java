package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.SharedContext.Folded;
import org.jspecify.annotations.Nullable;

/**
 * The auction of a learner whose logit is no sum over features. Each candidate is scored with the context's features.
 */
record WholeRows(Scorer scorer, Features context) implements SharedContext {
    private record Own(Features features) implements Folded {}

    @Override
    public void fold(RowBlock rows, Folded[] into) {
        var own = new Features();
        for (int row = 0; row < rows.rows(); row++) {
            own.clear();
            into[row] = new Own(rows.addRowTo(row, own).copy());
        }
    }

    @Override
    public boolean canUse(Folded kept) {
        return true;
    }

    @Override
    public void score(@Nullable Folded[] candidates, double[] logits, double[] variances) {
        var row = new Features();
        for (int i = 0; i < candidates.length; i++) {
            if (candidates[i] instanceof Own own) {
                row.set(context);
                row.addAll(own.features);
                logits[i] = scorer.logit(row);
            }
        }
    }
}
