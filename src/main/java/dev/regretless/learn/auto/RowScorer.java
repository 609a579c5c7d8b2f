package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.RowBlock;
import dev.regretless.learn.Scorer;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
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
    private final LinearModel linear;
    private final Calibration calibration;
    private final RowCounts rowCounts;
    private final FoundTerms terms;
    private final @Nullable Factors factors;
    private final long form;
    private final TermReader reader;
    private final LinearRow linearRow;
    private final @Nullable FactorRow factorRow;

    /** Makes a scorer that uses {@code factors} unless that is null. */
    RowScorer(
            LinearModel linear,
            Calibration calibration,
            RowCounts rowCounts,
            FoundTerms terms,
            @Nullable Factors factors) {
        this.linear = linear;
        this.calibration = calibration;
        this.rowCounts = rowCounts;
        this.terms = terms;
        this.factors = factors;
        this.form = Hashes.pair(
                Hashes.pair(System.identityHashCode(terms.crosses()), System.identityHashCode(terms.tracks())),
                (factors == null ? 0 : 1) + (rowCounts.isEmpty() ? 0 : 2));
        this.reader = new TermReader(linear);
        this.linearRow = new LinearRow(linear);
        this.factorRow = factors == null ? null : new FactorRow();
    }

    boolean uses(CrossSet set, @Nullable Recency recency, @Nullable Factors served) {
        return factors == served && terms.uses(set, recency);
    }

    TermReader reader() {
        return reader;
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

    /** The same for the writer, whose cache has most of the row's terms. */
    double logit(Features x, TermCache cache) {
        cache.read(expand(x), linearRow);
        return served(x, withFactors(x, offset(x), linear.score(linearRow)));
    }

    private double modelLogit(Features x) {
        Features all = expand(x);
        reader.find(all);
        reader.read(all, 0, all.size(), linearRow);
        return withFactors(x, offset(x), linear.score(linearRow));
    }

    double offset(Features x) {
        return x.offset() + linear.offset();
    }

    /** Returns the model's logit for a row whose linear part has been read. */
    double withFactors(Features x, double offset, double score) {
        if (factors == null || factorRow == null) {
            return Logistic.limit(offset + score);
        }
        factors.read(linearRow, x.size(), factorRow);
        return Logistic.limit(offset + score + factors.correction(factorRow, score));
    }

    /** Returns the served logit of a row whose linear part has been read. */
    double served(Features x, double logit) {
        return served(logit, rowCounts.isEmpty() ? 0 : RowCounts.hashSum(linearRow, x.size()), x.offset());
    }

    /** The same for a row with this {@link RowCounts#hashSum} and offset. */
    double served(double modelLogit, long hashSum, double rowOffset) {
        double logit = Logistic.limit(calibration.apply(modelLogit));
        return rowCounts.isEmpty() ? logit : Logistic.limit(logit + rowCounts.correction(hashSum, rowOffset, logit));
    }

    /** Folds each row of a block, after one look-up of all their features. */
    void fold(RowBlock rows, long time, SharedContext.Folded[] into) {
        RowBlock expanded = terms.expand(rows, time);
        Features all = expanded.features();
        reader.find(all);
        for (int r = 0; r < rows.rows(); r++) {
            into[r] = fold(
                    all, expanded.start(r), expanded.start(r) + rows.end(r) - rows.start(r), expanded.end(r), time);
        }
    }

    /** The row's own features end at {@code ownEnd}, and its found terms follow. */
    private FoldedRow fold(Features all, int from, int ownEnd, int to, long time) {
        var folded = new FoldedRow();
        reader.read(all, from, to, linearRow);
        folded.add(linearRow);
        folded.form = form;
        folded.hashSum = rowCounts.isEmpty() ? 0 : RowCounts.hashSum(linearRow, ownEnd);
        folded.members = Members.of(all, from, ownEnd, terms.crosses(), terms.tracks());
        folded.time = to > ownEnd && RecencyTerms.placeOf(all.tag(to - 1)) >= 0 ? time : FoldedRow.ANY_TIME;
        if (factors != null && factorRow != null) {
            factors.read(linearRow, ownEnd, factorRow);
            folded.vector = factorRow.sum.clone();
            folded.factorShare = factors.share(factorRow);
            folded.vectorSquare = Vectors.dot(folded.vector, folded.vector);
            folded.vectorVariance = factors.variance(factorRow);
        }
        return folded;
    }

    /** A hash of which terms it has. That may change in the middle of an event, before the version does. */
    long form() {
        return form;
    }

    FoundTerms terms() {
        return terms;
    }

    @Nullable
    Factors factors() {
        return factors;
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
            share += places.test(RecencyTerms.placeOf(all.tag(i))) ? linearRow.share(i) : 0;
        }
        return share;
    }

    private double share(int feature) {
        return linearRow.share(feature) * (factors == null ? 1 : factors.scoreFactor());
    }
}
