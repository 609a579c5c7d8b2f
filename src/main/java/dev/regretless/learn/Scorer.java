package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.util.List;

/**
 * The read-only side of a {@link Learner}. Its methods change nothing and take no lock, so any thread may call them
 * while another learns. They never wait for it.
 *
 * <p>A logit is made of parts: each feature's weights and counts, the base rate, the priors, and the weights of the
 * fields. During learning, each part may come from a different update, within these bounds:
 *
 * <ul>
 *   <li>Every stored number is read whole, as a value that it has had. A 64-bit JVM does not split such a number.
 *   <li>No feature gets another's weight, and no field another's coordinate, unless they share it by hash.
 *   <li>{@code auto} reads each weight as a value that it has had, given the prior that is read, and a feature's two
 *       counts as a pair that it has had. The entries of a factor vector, and the words of a value's
 *       history, may come from different updates.
 *   <li>The other learners may combine a feature's numbers from different updates: z and √n in {@code ftrl}, the mean
 *       and variance in {@code bayes}, and the two counts in the dense learners. AIOLI's matrix may be read during an
 *       update, but it can only move the score towards 0.
 * </ul>
 */
public interface Scorer {
    /**
     * The log-odds of a click, within ±{@link Logistic#MAX_LOGIT}, or NaN if the sum is not a number. No valid input
     * leads to NaN, but a damaged state can, and the caller must then replace it.
     */
    double logit(Features x);

    /** Begins an auction whose candidates have these features in common. */
    default SharedContext sharing(Features context) {
        return new WholeRows(this, context);
    }

    /** Returns each feature's share of the logit. The rest is the interactions, the offset and the base rate. */
    double[] explain(Features x);

    /** A share of the logit that belongs to two features of a row together, which are given by their positions. */
    record CrossShare(int first, int second, double share) {}

    /**
     * The shares of the logit that belong to found crosses, to the factors, to recency, to the last stage and to the
     * counts of this very row.
     */
    record InteractionShares(
            List<CrossShare> crosses, double factors, double recency, double calibration, double rowCounts) {}

    /** Returns the shares that {@link #explain} leaves out, since they belong to no single feature. */
    default InteractionShares explainInteractions(Features x) {
        return new InteractionShares(List.of(), 0, 0, 0, 0);
    }

    /**
     * Returns the posterior variance of what some features add to a logit. Only {@code auto} and {@code bayes} have
     * one.
     */
    default double variance(Features x) {
        SharedContext auction = sharing(new Features(0));
        var rows = new RowBlock(x.size());
        rows.add(x);
        var candidate = new SharedContext.Folded[1];
        double[] variance = new double[1];
        auction.fold(rows, candidate);
        auction.score(candidate, new double[1], variance);
        return variance[0];
    }

    /** Returns which of a row's categories it has learned anything about, and not evicted since. */
    boolean[] knows(Features x);

    /** The tables that scoring reads, always in the same order. */
    List<FeatureTable> tables();

    /**
     * Writes all else that scoring reads, for followers. It must not be called during learning. Released clients read
     * this, so a change of its form or meaning is a new revision.
     */
    void writeWeights(StateSink out);
}
