package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.learn.dense.Ftrl1d;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToDoubleFunction;

/**
 * Scores one auction's candidates, for one thread. The context is worked out once. A candidate that has a field of the
 * context too is scored as one whole row, since their features may have to be summed.
 */
public final class AuctionScorer {
    private static final int PREFIX_BITS = 12;

    private final Predictor predictor;
    private final RowExpander expander;
    private final boolean oneInput;
    private final FeatureHasher hasher;
    private final boolean explore;
    private final long draw = ThreadLocalRandom.current().nextLong();
    private final Features context;
    private final Features standardised = new Features();
    private final Features row = new Features();
    private final int[] contextFields;

    /** The top bits of the context's fields, which rule out nearly every other field with no search. */
    private final BitSet contextPrefixes = new BitSet(1 << PREFIX_BITS);

    private final ToDoubleFunction<Features> shared;
    private double noise;
    private long work;

    AuctionScorer(Predictor predictor, Features context, FeatureHasher hasher, boolean explore) {
        this.predictor = predictor;
        this.expander = predictor.expander();
        this.oneInput = predictor.settings().type() == LearnerType.FTRL_1D;
        this.hasher = hasher;
        this.explore = explore;
        this.context = context;
        hasher.finish(context, false);
        contextFields = new int[context.size()];
        Arrays.setAll(contextFields, i -> Tags.field(context.tag(i)));
        Arrays.sort(contextFields);
        for (int field : contextFields) {
            contextPrefixes.set(prefix(field));
        }
        standardised.set(context);
        var common = new Features();
        common.set(predictor.standardise(standardised));
        shared = predictor.scorer().sharing(expander.addIntercept(common));
    }

    /** The logit of a candidate's own features, in any order, beside the context. It uses them up. */
    public double logit(Features own) {
        if (explore || oneInput || overlaps(own)) {
            return wholeRow(own);
        }
        hasher.finish(own, false);
        predictor.standardise(own);
        if (expander.hasCrosses()
                || own.size() + context.size() > hasher.limits().features()) {
            row.set(standardised);
            row.addAll(own);
            work += hasher.checkSize(row);
            int plain = row.size();
            expander.cross(row);
            for (int i = plain; i < row.size(); i++) {
                own.add(row.key(i), row.tag(i), row.value(i));
            }
        }
        return predictor.served(shared.applyAsDouble(own));
    }

    /** How far this auction's one draw of the weights moves the last logit. It is 0 without exploration. */
    public double noise() {
        return noise;
    }

    /** The features so far of the rows that had to be built whole. */
    public long work() {
        return work;
    }

    private double wholeRow(Features own) {
        row.set(context);
        row.addAll(own);
        work += hasher.finish(row, false);
        if (oneInput) {
            Ftrl1d.check(row);
        }
        double logit = predictor.logit(row);
        noise = explore ? predictor.scorer().noise(row, draw) : 0;
        return logit;
    }

    private boolean overlaps(Features own) {
        for (int i = 0; i < own.size(); i++) {
            int field = Tags.field(own.tag(i));
            if (contextPrefixes.get(prefix(field)) && Arrays.binarySearch(contextFields, field) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static int prefix(int field) {
        return field >>> (Integer.SIZE - PREFIX_BITS);
    }
}
