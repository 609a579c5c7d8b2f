package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.Scorer;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.sparse.Bayes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Scores rows with the crosses, the recency and the factors that were in use when it was made. It keeps the numbers of
 * the last row, for learning and explaining. For one thread.
 */
final class RowScorer {
    private static final double USUAL_WIDTH = 0.2;
    private static final double WIDTH_POWER = 16;

    private final LinearModel linear;
    private final Calibration calibration;
    private final RowCounts rowCounts;
    private final FoundTerms terms;
    private final @Nullable Factors factors;
    private LinearRow linearRow;
    private @Nullable FactorRow factorRow;
    private @Nullable LinearRow sharedLinear;
    private @Nullable FactorRow sharedFactors;
    private double sharedOffset;
    private long sharedHashSum;

    /** Makes a scorer that uses {@code factors} unless that is null. */
    RowScorer(
            LinearModel linear,
            Calibration calibration,
            RowCounts rowCounts,
            FoundTerms terms,
            @Nullable Factors factors,
            boolean keepsTerms) {
        this.linear = linear;
        this.calibration = calibration;
        this.rowCounts = rowCounts;
        this.terms = terms;
        this.factors = factors;
        this.linearRow = new LinearRow(keepsTerms);
        this.factorRow = factors == null ? null : new FactorRow();
    }

    boolean uses(CrossSet set, @Nullable Recency recency, @Nullable Factors served) {
        return factors == served && terms.uses(set, recency);
    }

    LinearRow linearRow() {
        return linearRow;
    }

    @Nullable
    FactorRow factorRow() {
        return factorRow;
    }

    /** Returns the row followed by its {@link FoundTerms}. */
    Features expand(Features x) {
        return terms.expand(x);
    }

    double logit(Features x) {
        return served(x, modelLogit(x));
    }

    /** Scores each row of a block, after one look-up of all their features. */
    void logits(RowBlock rows, double[] into, int at) {
        RowBlock expanded = terms.expand(rows);
        Features all = expanded.features();
        linear.find(all, linearRow);
        for (int r = 0; r < rows.rows(); r++) {
            int from = expanded.start(r);
            int ownEnd = from + rows.end(r) - rows.start(r);
            into[at + r] = served(all, from, ownEnd, modelLogit(all, from, ownEnd, expanded.end(r)));
        }
    }

    private double modelLogit(Features x) {
        Features all = expand(x);
        linear.find(all, linearRow);
        return modelLogit(all, 0, x.size(), all.size());
    }

    /** The row's own features end at {@code ownEnd}, and its found terms follow. */
    private double modelLogit(Features all, int from, int ownEnd, int to) {
        linear.read(all, from, to, linearRow, sharedLinear);
        if (factors != null && factorRow != null) {
            factors.read(all, from, ownEnd, linearRow, factorRow, sharedFactors);
        }
        return withFactors(offset(all), linear.score(linearRow));
    }

    double offset(Features x) {
        return x.offset() + sharedOffset + linear.offset();
    }

    /** Returns the model's logit for a row whose linear part has been read. */
    double withFactors(Features x, LearningStep step) {
        if (factors != null && factorRow != null) {
            factors.read(x, 0, x.size(), linearRow, factorRow, null);
        }
        return withFactors(step.offset(), step.score());
    }

    private double withFactors(double offset, double score) {
        return Logistic.limit(
                offset + score + (factors == null || factorRow == null ? 0 : factors.correction(factorRow, score)));
    }

    /** Returns the served logit of a row whose linear part has been read. */
    double served(Features x, double logit) {
        return served(x, 0, x.size(), logit);
    }

    private double served(Features x, int from, int to, double modelLogit) {
        double logit = Logistic.limit(calibration.apply(modelLogit));
        return rowCounts.isEmpty()
                ? logit
                : Logistic.limit(logit
                        + rowCounts.correction(
                                sharedHashSum + RowCounts.hashSum(x, from, to, linearRow),
                                sharedOffset + x.offset(),
                                logit));
    }

    /** Reads a context once, and adds it to every later row. */
    RowScorer sharing(Features context) {
        modelLogit(context);
        sharedHashSum = RowCounts.hashSum(context, 0, context.size(), linearRow);
        terms.share();
        sharedOffset = context.offset();
        sharedLinear = linearRow;
        sharedFactors = factorRow;
        linearRow = new LinearRow(false);
        factorRow = factors == null ? null : new FactorRow();
        return this;
    }

    void forEachTerm(int place, int size, CrossTerms.Visitor visitor) {
        terms.forEachCrossTerm(place, size, visitor);
    }

    double[] explain(Features x) {
        logit(x);
        return IntStream.range(0, x.size()).mapToDouble(this::share).toArray();
    }

    Scorer.InteractionShares explainInteractions(Features x) {
        double logit = modelLogit(x);
        List<Scorer.CrossShare> shares = new ArrayList<>();
        for (int place = 0; place < CrossSet.PLACES; place++) {
            forEachTerm(
                    place,
                    x.size(),
                    (term, first, second) -> shares.add(new Scorer.CrossShare(first, second, share(term))));
        }
        double calibrated = Logistic.limit(calibration.apply(logit));
        return new Scorer.InteractionShares(
                shares,
                factors == null || factorRow == null ? 0 : factors.share(factorRow),
                recencyShare(x, place -> place >= 0) * (factors == null ? 1 : factors.scoreFactor()),
                calibrated - logit,
                served(x, logit) - calibrated);
    }

    /** Returns the share of the linear model's score that some places' recency has in the row that was just read. */
    double recencyShare(Features x, IntPredicate places) {
        Features all = terms.expanded(x);
        double share = 0;
        for (int i = x.size(); i < all.size(); i++) {
            share += places.test(RecencyTerms.placeOf(all.tag(i))) ? linear.share(linearRow, i) : 0;
        }
        return share;
    }

    private double share(int feature) {
        return linear.share(linearRow, feature) * (factors == null ? 1 : factors.scoreFactor());
    }

    /**
     * Samples each weight from the narrow filter's posterior, and each factor vector from its own. The whole posterior
     * explores more than a campaign lives to repay, and a narrower one never tries a new ad against a good one. So each
     * sample is scaled by a width of its own, which is mostly a fifth and now and then nearly 1.
     */
    double noise(Features x, long seed) {
        logit(x);
        Features all = terms.expanded(x);
        double noise = factors == null || factorRow == null ? 0 : factors.noise(factorRow, seed);
        for (int i = 0; i < all.size(); i++) {
            noise += Math.sqrt(linearRow.term(i).narrowVariance)
                    * linearRow.values[i]
                    * Bayes.standardNormal(seed, all.key(i));
        }
        double uniform = (double) (Hashes.pair(seed, seed) >>> Integer.SIZE) * 0x1p-32;
        return (USUAL_WIDTH + (1 - USUAL_WIDTH) * StrictMath.pow(uniform, WIDTH_POWER)) * noise;
    }
}
