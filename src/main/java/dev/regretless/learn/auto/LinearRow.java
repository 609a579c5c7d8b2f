package dev.regretless.learn.auto;

import java.util.stream.Stream;
import dev.regretless.table.Halves;
import dev.regretless.table.Slots;
import dev.regretless.learn.math.Logistic;
import dev.regretless.table.Slot;
import org.jspecify.annotations.Nullable;
/**
 * One row as the {@link LinearModel} reads it: the numbers from each feature's slot, and their sums. The sums are
 * additive, so an auction's shared features are read once. For one thread.
 */
final class LinearRow {
    /** Each word of a slot has two {@link Halves}. A filter has its mean times its precision, and the data's part of that precision. */
    static final int NARROW = 0;

    static final int WIDE = 1;

    /** The weight of gradient descent, and its Σg². */
    static final int GRADIENT = 2;

    /** The clicks and the non-clicks. */
    static final int COUNTS = 3;

    /** The drift test's sum of residuals, and the largest magnitude of the value, which has the sign of the era. */
    static final int HISTORY = 4;

    static final int WORDS = 5;

    final Slots slots = new Slots();
    int[] coordinates = new int[0];

    /** Each value divided by the largest magnitude that it has had, which removes its unit. 0 for an unknown field. */
    double[] values = new double[0];

    double gradient;
    double narrowMean;
    double narrowSpread;
    double wideMean;
    double wideSpread;
    double fieldTerms;

    final boolean keepsTerms;
private Term[] terms = new Term[0];

    /** The numbers computed for one feature. One object needs one bounds check, where parallel arrays need several. */
    static final class Term {
        double narrowPrior;
        double narrowVariance;
        double wideVariance;
        double level;

        /** The feature's contribution to the logit through the blend's inputs for its field. */
        double direct;

void set(double prior, double narrow, double wide, double featureLevel, double fieldTerm) {
narrowPrior = prior; narrowVariance = narrow; wideVariance = wide; level = featureLevel; direct = fieldTerm; } }

    /** A prediction needs only the sums, and no terms. */
    LinearRow(boolean keepsTerms) {
        this.keepsTerms = keepsTerms;
    }

    Term term(int feature) {
        return terms[feature];
    }

    /** Makes room for a row's features, and starts the sums from those of {@code shared}, or from 0 if it is null. */
    void begin(int features, @Nullable LinearRow shared) {
        if (values.length < features) {
            coordinates = new int[features];
            values = new double[features];
            if (keepsTerms) {
                terms = Stream.generate(Term::new).limit(features).toArray(Term[]::new);
            }
        }
        gradient = shared == null ? 0 : shared.gradient;
        narrowMean = shared == null ? 0 : shared.narrowMean;
        narrowSpread = shared == null ? 0 : shared.narrowSpread;
        wideMean = shared == null ? 0 : shared.wideMean;
        wideSpread = shared == null ? 0 : shared.wideSpread;
        fieldTerms = shared == null ? 0 : shared.fieldTerms;
    }

    void add(double descent, double narrow, double narrowVariance, double wide, double wideVariance, double direct) {
gradient += descent; narrowMean += narrow; narrowSpread += narrowVariance; wideMean += wide; wideSpread += wideVariance; fieldTerms += direct; }

/** Returns the faded weight of the examples that have had a feature. */
    double sightings(int feature) {
        long counts = slots.of(feature).bits(COUNTS);
        return Halves.first(counts) + Halves.second(counts);
    }

    /** Returns the logit minus its offset. The base learners' logits are all higher by {@code lag}. */
    double score(double[] blend, double lag) {
        return blend[Inputs.GRADIENT] * (gradient + lag)
                + blend[Inputs.NARROW] * (narrowMean * Logistic.moderation(narrowSpread) + lag)
                + blend[Inputs.WIDE] * (wideMean * Logistic.moderation(wideSpread) + lag)
                + blend[Inputs.UNMODERATED] * (narrowMean + lag)
                + fieldTerms;
    }

    /** Puts the inputs that {@link #score} weighs at the start of {@code inputs}. */
    void fillInputs(double[] inputs, double lag) {
        inputs[Inputs.GRADIENT] = gradient + lag;
        inputs[Inputs.NARROW] = narrowMean * Logistic.moderation(narrowSpread) + lag;
        inputs[Inputs.WIDE] = wideMean * Logistic.moderation(wideSpread) + lag;
        inputs[Inputs.UNMODERATED] = narrowMean + lag;
    }

    /** Returns a feature's share of the {@link #score}. The row must keep its terms. */
    double share(int feature, double[] blend) {
        if (coordinates[feature] == FieldIndex.UNKNOWN) {
            return 0;
        }
        Slot slot = slots.of(feature);
        Term term = terms[feature];
        double narrow = Halves.first(slot.bits(NARROW)) * term.narrowVariance;
        double wide = Halves.first(slot.bits(WIDE)) * term.wideVariance;
        return term.direct
                + values[feature]
                        * (blend[Inputs.GRADIENT] * Halves.first(slot.bits(GRADIENT))
                                + (blend[Inputs.NARROW] * Logistic.moderation(narrowSpread) + blend[Inputs.UNMODERATED]) * narrow
                                + blend[Inputs.WIDE] * Logistic.moderation(wideSpread) * wide);
    }
}
