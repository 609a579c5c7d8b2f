package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.SharedContext.Folded;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An auction of {@link Auto}. A logit is the context's {@link FoldedRow} plus the candidate's, with the terms that need
 * both: the {@link OpenTerms}, and the product of their factor vectors.
 */
final class FoldedContext implements SharedContext {
    /** The open terms of so many candidates are looked up at once, while their slots still fit the nearest cache. */
    private static final int BLOCK = 64;

    private final LinearModel linear;
    private final RowScorer scorer;
    private final long time;
    private final double rowOffset;
    private final FoldedRow shared;
    private final @Nullable OpenTerms open;
    private final List<OwnedSums> asked = new ArrayList<>();
    private final LinearSums sums = new LinearSums();

    FoldedContext(LinearModel linear, @Nullable Recency recency, RowScorer scorer, Features context) {
        this.linear = linear;
        this.scorer = scorer;
        this.time = scorer.terms().timeOf(context);
        this.rowOffset = context.offset();
        var block = new RowBlock(context.size());
        block.add(context);
        var folded = new Folded[1];
        scorer.fold(block, time, folded);
        this.shared = (FoldedRow) folded[0];
        var crosses = new OpenPairs(scorer.terms().crosses(), FoundTerms.MAX_MEMBERS, shared.members);
        var tracks = new OpenPairs(scorer.terms().tracks(), 1, shared.members);
        OpenTracks histories = recency == null || tracks.isEmpty()
                ? null
                : new OpenTracks(linear, recency, scorer.terms().tracks(), time);
        this.open = crosses.isEmpty() && histories == null
                ? null
                : new OpenTerms(scorer.reader(), scorer.linearRow(), crosses, tracks, histories);
    }

    @Override
    public void fold(RowBlock rows, Folded[] into) {
        scorer.fold(rows, time, into);
    }

    @Override
    public boolean canUse(Folded kept) {
        var own = (FoldedRow) kept;
        return own.form == scorer.form() && (own.time == FoldedRow.ANY_TIME || own.time == time);
    }

    @Override
    public void score(@Nullable Folded[] candidates, double[] logits, double[] variances) {
        for (int from = 0; from < candidates.length; from += BLOCK) {
            int to = Math.min(candidates.length, from + BLOCK);
            if (open != null) {
                readOpenTerms(open, candidates, from, to);
            }
            for (int i = from, next = 0; i < to; i++) {
                if (candidates[i] instanceof FoldedRow own) {
                    sums.setSum(shared, own);
                    for (int at = 0; open != null && at < own.members.length; at += Members.WORDS) {
                        sums.add(asked.get(next++));
                    }
                    logits[i] = logit(own);
                    if (variances.length > 0) {
                        variances[i] = variance(own);
                    }
                }
            }
        }
    }

    private void readOpenTerms(OpenTerms terms, @Nullable Folded[] candidates, int from, int to) {
        asked.clear();
        for (int i = from; i < to; i++) {
            if (candidates[i] instanceof FoldedRow own) {
                for (int at = 0; at < own.members.length; at += Members.WORDS) {
                    asked.add(terms.ask(own.members, at));
                }
            }
        }
        terms.read();
    }

    private double logit(FoldedRow own) {
        double score = linear.score(sums);
        double logit = rowOffset + linear.offset() + score;
        Factors factors = scorer.factors();
        if (factors != null) {
            double pairs = factors.pairWeight() * Vectors.dot(shared.vector, own.vector);
            logit += factors.correction(shared.factorShare + own.factorShare + pairs, score);
        }
        return scorer.served(Logistic.limit(logit), shared.hashSum + own.hashSum, rowOffset);
    }

    /** The narrow filter's variance, and that of the products which a candidate's vectors are in, to first order. */
    private double variance(FoldedRow own) {
        Factors factors = scorer.factors();
        double pairWeight = factors == null ? 0 : factors.pairWeight();
        double ofPairs = own.vectorVariance * (shared.vectorSquare + own.vectorSquare)
                + shared.vectorVariance * own.vectorSquare;
        return Math.max(0, sums.narrowSpread - shared.narrowSpread) + pairWeight * pairWeight * ofPairs;
    }
}
