package dev.regretless.learn;

import dev.regretless.feature.Slots;
import org.jspecify.annotations.Nullable;

/** One row as {@link Auto} reads it: what each feature's slot says, and the sums over the row. For one thread. */
final class AutoRow {
    /**
     * The words of a slot. Each filter keeps a weight's precision from the data, and its mean times
     * all its precision.
     */
    static final int SLOW_WEIGHT = 0;

    static final int FAST_WEIGHT = 2;
    static final int NARROW = 4;
    static final int WIDE = 6;
    static final int CLICKS = 8;
    static final int OTHERS = 9;
    static final int SURPRISE = 10;
    static final int LARGEST = 11;
    static final int WORDS = 12;

    final Slots slots = new Slots();
    int[] field = new int[0];

    /** Each feature's value over the largest that it has had, so that no unit of measure matters. */
    double[] value = new double[0];

    double[] narrowPrior = new double[0];
    double[] narrowVariance = new double[0];
    double[] wideVariance = new double[0];
    double[] level = new double[0];
    double[] logOdds = new double[0];

    /** What each feature adds to the logit through its field's inputs. */
    double[] direct = new double[0];

    double slow;
    double fast;
    double narrowMean;
    double narrowSpread;
    double wideMean;
    double wideSpread;
    double fieldTerms;

    /** Makes room for a row, and starts the sums from those of {@code shared}, or from nothing. */
    void begin(int features, @Nullable AutoRow shared) {
        if (field.length < features) {
            field = new int[features];
            value = new double[features];
            narrowPrior = new double[features];
            narrowVariance = new double[features];
            wideVariance = new double[features];
            level = new double[features];
            logOdds = new double[features];
            direct = new double[features];
        }
        slow = shared == null ? 0 : shared.slow;
        fast = shared == null ? 0 : shared.fast;
        narrowMean = shared == null ? 0 : shared.narrowMean;
        narrowSpread = shared == null ? 0 : shared.narrowSpread;
        wideMean = shared == null ? 0 : shared.wideMean;
        wideSpread = shared == null ? 0 : shared.wideSpread;
        fieldTerms = shared == null ? 0 : shared.fieldTerms;
    }

    double narrow() {
        return narrowMean * Logistic.moderation(narrowSpread);
    }

    double wide() {
        return wideMean * Logistic.moderation(wideSpread);
    }

    /** The logit less its offset. */
    double score(double[] blend) {
        return blend[Blend.SLOW] * slow
                + blend[Blend.FAST] * fast
                + blend[Blend.NARROW] * narrow()
                + blend[Blend.WIDE] * wide()
                + fieldTerms;
    }

    /** Feature i's part of the {@link #score}. */
    double share(int i, double[] blend) {
        double narrowWeight = slots.get(i, NARROW) * narrowVariance[i] * Logistic.moderation(narrowSpread);
        double wideWeight = slots.get(i, WIDE) * wideVariance[i] * Logistic.moderation(wideSpread);
        return direct[i]
                + value[i]
                        * (blend[Blend.SLOW] * slots.get(i, SLOW_WEIGHT)
                                + blend[Blend.FAST] * slots.get(i, FAST_WEIGHT)
                                + blend[Blend.NARROW] * narrowWeight
                                + blend[Blend.WIDE] * wideWeight);
    }
}
