package dev.regretless.learn;

import dev.regretless.feature.RowBlock;
import org.jspecify.annotations.Nullable;

/**
 * One auction as a learner sees it, for one thread. A candidate's own features are first <em>folded</em> into a few
 * sums, which hold for any context and for as long as the weights stay. Its logit then takes a few additions. It is the
 * same, bit for bit, whether the sums were just made or kept from an earlier auction.
 *
 * <p>No candidate may have a field that the context has.
 */
public interface SharedContext {
    /** What a candidate's own features add. It never changes. */
    interface Folded {}

    /** Folds each row, whose features are sorted, and puts the results at the start of {@code into}. */
    void fold(RowBlock rows, Folded[] into);

    /** Whether what was folded for another auction, with the same weights, has all that this one needs. */
    boolean canUse(Folded kept);

    /**
     * Gives each candidate its logit and, unless there is no room for them, the variance that its own terms add to
     * that. It passes over the places that are null.
     */
    void score(@Nullable Folded[] candidates, double[] logits, double[] variances);
}
