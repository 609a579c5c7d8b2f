package dev.regretless.learn.auto;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.SharedContext.Folded;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An auction of {@link Auto}. A logit is the context's {@link FoldedRow} plus the candidate's, with the terms that need
 * both: the {@link OpenTerms}, and the product of their factor vectors.
 *
 * <p>To explore, it samples each weight from the narrow filter's posterior, and each factor vector from its own. The
 * whole posterior explores more than a campaign lives to repay, and a narrower one never tries a new ad against a good
 * one. So each sample is scaled by a width of its own, which is mostly a fifth and now and then nearly 1.
 */
final class FoldedContext implements SharedContext {
    private static final double USUAL_WIDTH = 0.2;
    private static final double WIDTH_POWER = 16;

    /** The open terms of so many candidates are looked up at once, while their slots still fit the nearest cache. */
    private static final int BLOCK = 64;

    private final LinearModel linear;
    private final RowScorer scorer;
    private final OptionalLong seed;
    private final long time;
    private final double rowOffset;
    private final FoldedRow shared;
    private final double sharedNoise;
    private final double width;
    private final @Nullable OpenTerms open;
    private final List<NoisySums> asked = new ArrayList<>();
    private final LinearSums sums = new LinearSums();

    FoldedContext(
            LinearModel linear, @Nullable Recency recency, RowScorer scorer, Features context, OptionalLong seed) {
        this.linear = linear;
        this.scorer = scorer;
        this.seed = seed;
        this.time = scorer.terms().timeOf(context);
        this.rowOffset = context.offset();
        var block = new RowBlock(context.size());
        block.add(context);
        var folded = new Folded[1];
        scorer.fold(block, time, seed, folded);
        this.shared = (FoldedRow) folded[0];
        var crosses = new OpenPairs(scorer.terms().crosses(), FoundTerms.MAX_MEMBERS, shared.members);
        var tracks = new OpenPairs(scorer.terms().tracks(), 1, shared.members);
        OpenTracks histories = recency == null || tracks.isEmpty()
                ? null
                : new OpenTracks(linear, recency, scorer.terms().tracks(), time, seed);
        this.open = crosses.isEmpty() && histories == null
                ? null
                : new OpenTerms(scorer.reader(), scorer.linearRow(), seed, crosses, tracks, histories);
        this.sharedNoise =
                seed.isEmpty() ? 0 : requireNonNull(shared.deviations).draw(seed.getAsLong());
        this.width = seed.isEmpty() ? 0 : width(seed.getAsLong());
    }

    private static double width(long seed) {
        double uniform = (double) (Hashes.pair(seed, seed) >>> Integer.SIZE) * 0x1p-32;
        return USUAL_WIDTH + (1 - USUAL_WIDTH) * StrictMath.pow(uniform, WIDTH_POWER);
    }

    @Override
    public void fold(RowBlock rows, Folded[] into) {
        scorer.fold(rows, time, seed, into);
    }

    /** The sample of the factors is drawn while they are read, so it cannot be kept. */
    @Override
    public boolean canUse(Folded kept) {
        var own = (FoldedRow) kept;
        return own.form == scorer.form()
                && (own.time == FoldedRow.ANY_TIME || own.time == time)
                && (seed.isEmpty() || (own.deviations != null && scorer.factors() == null));
    }

    @Override
    public void score(@Nullable Folded[] candidates, double[] logits, double[] noises) {
        for (int from = 0; from < candidates.length; from += BLOCK) {
            int to = Math.min(candidates.length, from + BLOCK);
            if (open != null) {
                readOpenTerms(open, candidates, from, to);
            }
            for (int i = from, next = 0; i < to; i++) {
                if (candidates[i] instanceof FoldedRow own) {
                    sums.setSum(shared, own);
                    double openNoise = 0;
                    for (int at = 0; open != null && at < own.members.length; at += Members.WORDS) {
                        NoisySums terms = asked.get(next++);
                        sums.setSum(sums, terms);
                        openNoise += terms.noise;
                    }
                    logits[i] = logit(own);
                    if (seed.isPresent()) {
                        noises[i] = width * (noise(own) + openNoise);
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

    /** The factors' part is the change in the products of all pairs, to first order. */
    private double noise(FoldedRow own) {
        double noise = sharedNoise + requireNonNull(own.deviations).draw(seed.getAsLong());
        Factors factors = scorer.factors();
        return factors == null
                ? noise
                : noise
                        + factors.pairWeight()
                                * (shared.pairChange
                                        + own.pairChange
                                        + Vectors.dot(shared.vector, own.vectorChange)
                                        + Vectors.dot(own.vector, shared.vectorChange));
    }
}
