package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.learn.SharedContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A candidate that is scored in many auctions. It keeps its hashes while the model's kinds of fields stay, and its
 * folded sums while the weights do. Any thread may score it.
 */
public abstract class KeptCandidate {
    /**
     * These are read and written with no lock or fence. Each is immutable and reached through final fields, and to lose
     * one costs only the work of making it again.
     */
    private @Nullable Sums sums;

    /** Those of the models of outcomes, by their place in the request. */
    private @Nullable Sums @Nullable [] outcomeSums;

    private @Nullable Hashed hashed;
    private boolean hashedBefore;

    /**
     * Its sums under some weights.
     *
     * @param weights the {@link ServingState#weights} that they are from
     * @param fields a hash of its features' fields, which tells candidates of one form
     * @param valueTerm what it adds to the logarithm of the mean value
     */
    record Sums(Object weights, long fields, SharedContext.Folded folded, double valueTerm) {}

    /** The row that the hashers of one pool give. */
    private record Hashed(HasherPool by, Features row) {}

    /** Takes 0 for the model of clicks, and otherwise the place of a model of outcomes, from 1. */
    final @Nullable Sums sums(int model) {
        @Nullable Sums[] others = outcomeSums;
        return model == 0 ? sums : others != null && model <= others.length ? others[model - 1] : null;
    }

    final void keep(int model, Sums folded) {
        if (model == 0) {
            sums = folded;
            return;
        }
        @Nullable Sums[] others = outcomeSums;
        if (others == null || others.length < model) {
            others = others == null ? new Sums[model] : Arrays.copyOf(others, model);
            outcomeSums = others;
        }
        others[model - 1] = folded;
    }

    /** Adds its features to a row. */
    public abstract void hash(FeatureHasher hasher, Features row);

    /** Returns its row, which must not be changed. One that is scored only once is not worth a copy. */
    final Features hashed(HasherPool pool, FeatureHasher hasher, Features scratch) {
        Hashed known = hashed;
        if (known != null && known.by.equals(pool)) {
            return known.row;
        }
        scratch.clear();
        hash(hasher, scratch);
        if (hashedBefore) {
            hashed = new Hashed(pool, scratch.copy());
        }
        hashedBefore = true;
        return scratch;
    }

    /** Whether it has been scored before. Until then it may be one that is made for each auction, and keeps nothing. */
    final boolean isReused() {
        return hashed != null;
    }
}
