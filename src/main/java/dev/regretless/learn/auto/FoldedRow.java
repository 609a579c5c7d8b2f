package dev.regretless.learn.auto;

import dev.regretless.learn.SharedContext;

/**
 * What a context or a candidate adds to {@link Auto}'s logit by itself: its features, the crosses and the recency of
 * its own fields, and its factors. {@link RowScorer#fold} fills it, and nothing changes it afterwards.
 */
final class FoldedRow extends LinearSums implements SharedContext.Folded {
    static final long ANY_TIME = Long.MIN_VALUE;
    static final double[] NO_VECTOR = {};

    /** The {@link RowScorer#form} that it was folded for. */
    long form;

    /** Its part of {@link RowCounts#hashSum}. */
    long hashSum;

    /** The time at which its recency was read, if it has any. */
    long time = ANY_TIME;

    /** See {@link Members}. */
    long[] members = Members.NONE;

    /** The sum of its factor vectors, and its {@link Factors#share}. */
    double[] vector = NO_VECTOR;

    double factorShare;

    /** The squared length of that sum, and the variance of each of its entries. */
    double vectorSquare;

    double vectorVariance;
}
