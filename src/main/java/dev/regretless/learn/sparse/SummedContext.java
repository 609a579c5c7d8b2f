package dev.regretless.learn.sparse;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.SharedContext.Folded;
import dev.regretless.learn.math.Logistic;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The auction of a learner whose logit is a sum over features, shrunk for the variance of that sum. */
final class SummedContext implements SharedContext {
    private final Function<Features, Sums> folder;
    private final Sums shared;
    private final double offset;

    /** What some features add. */
    record Sums(double mean, double variance) implements Folded {}

    SummedContext(Features context, Function<Features, Sums> folder) {
        this.folder = folder;
        this.shared = folder.apply(context);
        this.offset = context.offset();
    }

    @Override
    public void fold(RowBlock rows, Folded[] into) {
        var own = new Features();
        for (int row = 0; row < rows.rows(); row++) {
            own.clear();
            into[row] = folder.apply(rows.addRowTo(row, own));
        }
    }

    @Override
    public boolean canUse(Folded kept) {
        return true;
    }

    @Override
    public void score(@Nullable Folded[] candidates, double[] logits, double[] variances) {
        for (int i = 0; i < candidates.length; i++) {
            if (candidates[i] instanceof Sums own) {
                logits[i] = Logistic.limit(
                        Logistic.moderation(shared.variance + own.variance) * (shared.mean + own.mean) + offset);
                if (variances.length > 0) {
                    variances[i] = own.variance;
                }
            }
        }
    }
}
