package dev.regretless.learn.sparse;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.Deviations;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.SharedContext.Folded;
import dev.regretless.learn.math.Logistic;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The auction of a learner whose logit is a sum over features, shrunk for the variance of that sum. */
final class SummedContext implements SharedContext {
    private final Function<Features, Sums> folder;
    private final OptionalLong seed;
    private final Sums shared;
    private final double offset;

    /** What some features add. Their deviations are there only for an auction that explores. */
    record Sums(double mean, double variance, @Nullable Deviations deviations) implements Folded {}

    SummedContext(Features context, OptionalLong seed, Function<Features, Sums> folder) {
        this.folder = folder;
        this.seed = seed;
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
        return seed.isEmpty() || ((Sums) kept).deviations != null;
    }

    @Override
    public void score(@Nullable Folded[] candidates, double[] logits, double[] noises) {
        double sharedNoise = noise(shared);
        for (int i = 0; i < candidates.length; i++) {
            if (candidates[i] instanceof Sums own) {
                logits[i] = Logistic.limit(
                        Logistic.moderation(shared.variance + own.variance) * (shared.mean + own.mean) + offset);
                noises[i] = sharedNoise + noise(own);
            }
        }
    }

    private double noise(Sums sums) {
        return seed.isEmpty() ? 0 : requireNonNull(sums.deviations).draw(seed.getAsLong());
    }
}
