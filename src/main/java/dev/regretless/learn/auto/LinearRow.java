package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Magnitudes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Deviations;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row as the {@link LinearModel} reads it: the numbers from each feature's slot, and their sums. For one thread.
 */
final class LinearRow extends LinearSums {
    /**
     * Each word of a slot has two {@link Halves}. A filter has its mean times its precision, and the data's part of
     * that precision.
     */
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

    private final boolean keepsTerms;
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
            narrowPrior = prior;
            narrowVariance = narrow;
            wideVariance = wide;
            level = featureLevel;
            direct = fieldTerm;
        }
    }

    /** A prediction needs only the sums, and no terms. */
    LinearRow(boolean keepsTerms) {
        this.keepsTerms = keepsTerms;
    }

    Term term(int feature) {
        return terms[feature];
    }

    /** Makes room for so many features. */
    void reserve(int features) {
        if (values.length < features) {
            int room = features + features / 4;
            coordinates = new int[room];
            values = new double[room];
            if (keepsTerms) {
                terms = new Term[room];
                Arrays.setAll(terms, i -> new Term());
            }
        }
    }

    /**
     * Adds a range of features to the sums, and to the blend's inputs unless {@code into} is null. The slots and
     * coordinates must have been looked up.
     *
     * @param w the blend's weights, or null for the sums of the base learners alone
     * @param odds the overall odds of a click
     */
    void add(
            Features x,
            int from,
            int to,
            Rates now,
            FieldStatistics[] fields,
            double @Nullable [] w,
            double odds,
            double @Nullable [] into) {
        // This loop is most of a prediction's time. So it adds to local variables, and passes no slot to another
        // method, which would make the JIT allocate it.
        double narrowPrecision = now.narrowPrecision();
        double widePrecision = now.widePrecision();

        double priorCount = now.priorCount() * Math.max(1, odds);

        double gradient = 0;
        double narrowMean = 0;
        double narrowSpread = 0;
        double wideMean = 0;
        double wideSpread = 0;
        double fieldTerms = 0;
        for (int i = from; i < to; i++) {
            int coordinate = coordinates[i];
            if (coordinate == FieldIndex.UNKNOWN) {
                values[i] = 0;
                continue;
            }
            Slot slot = slots.of(i);
            long narrow = slot.bits(LinearRow.NARROW);
            long wide = slot.bits(LinearRow.WIDE);
            long counts = slot.bits(LinearRow.COUNTS);
            FieldStatistics field = fields[coordinate];
            int form = Tags.form(x.tag(i));
            double value =
                    x.value(i) == 1 && form < Tags.NUMERIC ? 1 : withoutUnit(x.value(i), slot.bits(LinearRow.HISTORY));
            values[i] = value;

            double narrowPrior =
                    field.precisionFactor * (form == Tags.MAGNITUDE ? now.magnitudePrecision() : narrowPrecision);
            double narrowVariance = 1 / (narrowPrior + Halves.second(narrow));
            double wideVariance = 1 / (widePrecision + Halves.second(wide));
            double wideShare = value * Halves.first(wide) * wideVariance;
            gradient += value * Halves.first(slot.bits(LinearRow.GRADIENT));
            narrowMean += value * Halves.first(narrow) * narrowVariance;
            narrowSpread += value * value * narrowVariance;
            wideMean += wideShare;
            wideSpread += value * value * wideVariance;
            if (w == null) {
                terms[i].set(narrowPrior, narrowVariance, wideVariance, 0, 0);
                continue;
            }

            double clicks = Halves.first(counts);
            double others = Halves.second(counts);
            double level = form == Tags.CATEGORY ? now.level(clicks + others) : numberLevel(x, i);
            double trust = form == Tags.CATEGORY ? field.rarity.trust(clicks + others, now) : 1;
            double levelInput = now.levelScale()
                    * (form == Tags.CATEGORY ? value * field.centred(level) * trust : field.standardised(level));
            // A linear feature has no click rate of its own, so its level stands in for the log-odds, whose weight has
            // a wider prior in the blend.
            double prior = priorCount * field.countFactor;
            double logOdds = form >= Tags.NUMERIC
                    ? levelInput
                    : value * Logarithm.roughly((clicks + prior) / (others * odds + prior));
            int at = Inputs.start(coordinate);
            double direct = (w[at + Inputs.PRESENCE] * value + w[at + Inputs.WIDE_SHARE] * wideShare)
                    + (w[at + Inputs.LOG_ODDS] * logOdds + w[at + Inputs.LEVEL] * levelInput)
                    + value * field.rarity.imputed(trust);
            fieldTerms += direct;
            if (keepsTerms) {
                terms[i].set(narrowPrior, narrowVariance, wideVariance, level, direct);
            }
            if (into != null) {
                into[at + Inputs.PRESENCE] += value;
                into[at + Inputs.WIDE_SHARE] += wideShare;
                into[at + Inputs.LOG_ODDS] += logOdds;
                into[at + Inputs.LEVEL] += levelInput;
            }
        }
        this.gradient += gradient;
        this.narrowMean += narrowMean;
        this.narrowSpread += narrowSpread;
        this.wideMean += wideMean;
        this.wideSpread += wideSpread;
        this.fieldTerms += fieldTerms;
    }

    /** Divides a value by the largest magnitude that its feature has had. */
    private static double withoutUnit(double value, long history) {
        double largest = Math.abs(Halves.second(history));
        return value == 0 ? 0 : value / Math.max(Math.abs(value), largest);
    }

    private static double numberLevel(Features x, int i) {
        double number = Tags.isLinear(x.tag(i)) ? x.value(i) : Magnitudes.value(x.key(i));
        double size = Logarithm.roughly(1 + Math.abs(number));
        return number < 0 ? -size : size;
    }

    /**
     * Returns the narrow filter's deviations for a range of the features that were added. The row must keep its terms.
     */
    Deviations deviations(Features x, int from, int to) {
        double[] sizes = new double[to - from];
        for (int i = from; i < to; i++) {
            sizes[i - from] = Math.sqrt(terms[i].narrowVariance) * values[i];
        }
        return new Deviations(Arrays.copyOfRange(x.keys(), from, to), sizes);
    }

    /** Returns the faded weight of the examples that have had a feature. */
    double sightings(int feature) {
        long counts = slots.of(feature).bits(COUNTS);
        return Halves.first(counts) + Halves.second(counts);
    }

    /**
     * Returns the derivative of the narrow filter's sum with respect to the logarithm of a feature's prior variance.
     */
    double priorSlope(int feature) {
        Term term = terms[feature];
        double mean = Halves.first(slots.of(feature).bits(NARROW)) * term.narrowVariance;
        return values[feature] * mean * term.narrowVariance * term.narrowPrior;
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
                                + (blend[Inputs.NARROW] * Logistic.moderation(narrowSpread) + blend[Inputs.UNMODERATED])
                                        * narrow
                                + blend[Inputs.WIDE] * Logistic.moderation(wideSpread) * wide);
    }
}
