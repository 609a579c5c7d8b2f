package dev.regretless.learn.auto.revision1;

import dev.regretless.learn.math.Logistic;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One row as {@link AutoRevision1} reads it: the numbers from each feature's slot, and their sums. Not thread-safe. */
final class AutoRow {
    /**
     * The offsets of the words in a slot. Each gradient descent has its weight and then Σg². Each Bayesian filter has
     * its mean times its total precision, and then the part of that precision that came from the data.
     */
    static final int SLOW_WEIGHT = 0;

    static final int FAST_WEIGHT = 2;
    static final int NARROW = 4;
    static final int WIDE = 6;
    static final int CLICKS = 8;
    static final int OTHERS = 9;
    static final int RESIDUAL_SUM = 10;
    static final int LARGEST = 11;
    static final int WORDS = 12;

    /** Stands in {@link #OTHERS} while both counts are being discounted sharply. A reader then takes both as 0. */
    static final double COUNTS_CHANGING = -1;

    final Slots slots = new Slots();
    int[] field = new int[0];

    private final boolean keepsTerms;
    private Term[] terms = {new Term()};

    double slow;
    double fast;
    double narrowMean;
    double narrowSpread;
    double wideMean;
    double wideSpread;
    double fieldTerms;

    /** The numbers computed for one feature. One object needs one bounds check, where parallel arrays need several. */
    static final class Term {
        /** The feature's value divided by the largest magnitude that it has had, which removes its unit. */
        double value;

        double narrowPrior;
        double narrowVariance;
        double wideVariance;
        double level;

        /** The feature's contribution to the logit through the blend's four inputs for its field. */
        double direct;
    }

    private AutoRow(boolean keepsTerms) {
        this.keepsTerms = keepsTerms;
    }

    static AutoRow withTerms() {
        return new AutoRow(true);
    }

    /** Creates a row for a prediction, which needs only the sums and so reuses one term for all features. */
    static AutoRow sumsOnly() {
        return new AutoRow(false);
    }

    Term term(int feature) {
        return terms[keepsTerms ? feature : 0];
    }

    /** Makes room for a row's features, and starts the sums from those of {@code shared}, or from 0 if it is null. */
    void begin(int features, @Nullable AutoRow shared) {
        if (field.length < features) {
            field = new int[features];
        }
        if (keepsTerms && terms.length < features) {
            terms = new Term[features];
            Arrays.setAll(terms, i -> new Term());
        }
        slow = shared == null ? 0 : shared.slow;
        fast = shared == null ? 0 : shared.fast;
        narrowMean = shared == null ? 0 : shared.narrowMean;
        narrowSpread = shared == null ? 0 : shared.narrowSpread;
        wideMean = shared == null ? 0 : shared.wideMean;
        wideSpread = shared == null ? 0 : shared.wideSpread;
        fieldTerms = shared == null ? 0 : shared.fieldTerms;
    }

    /** Replaces the slots with a private copy, reading the words that belong together as pairs. */
    void copySlots(int features) {
        long[] words = new long[features * WORDS];
        for (int i = 0; i < features; i++) {
            Slot from = slots.of(i);
            var to = new Slot(words, i * WORDS);
            to.set(SLOW_WEIGHT, from.get(SLOW_WEIGHT));
            to.set(FAST_WEIGHT, from.get(FAST_WEIGHT));
            to.set(LARGEST, from.get(LARGEST));
            for (int word = NARROW; word <= CLICKS; word += 2) {
                Slot.Pair pair = from.getPair(word);
                if (word != CLICKS || pair.second() != COUNTS_CHANGING) {
                    to.set(word, pair.first());
                    to.set(word + 1, pair.second());
                }
            }
        }
        slots.redirect(words, WORDS, features);
    }

    double narrow() {
        return narrowMean * Logistic.moderation(narrowSpread);
    }

    double wide() {
        return wideMean * Logistic.moderation(wideSpread);
    }

    /** Returns the logit minus its offset. */
    double score(double[] blend) {
        return blend[Blend.SLOW] * slow
                + blend[Blend.FAST] * fast
                + blend[Blend.NARROW] * narrow()
                + blend[Blend.WIDE] * wide()
                + fieldTerms;
    }

    /** Returns feature i's share of the {@link #score}. */
    double share(int i, double[] blend) {
        Slot slot = slots.of(i);
        Term term = terms[i];
        double narrowWeight = slot.get(NARROW) * term.narrowVariance * Logistic.moderation(narrowSpread);
        double wideWeight = slot.get(WIDE) * term.wideVariance * Logistic.moderation(wideSpread);
        return term.direct
                + term.value
                        * (blend[Blend.SLOW] * slot.get(SLOW_WEIGHT)
                                + blend[Blend.FAST] * slot.get(FAST_WEIGHT)
                                + blend[Blend.NARROW] * narrowWeight
                                + blend[Blend.WIDE] * wideWeight);
    }
}
