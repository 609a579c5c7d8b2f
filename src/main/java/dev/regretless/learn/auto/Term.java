package dev.regretless.learn.auto;

import dev.regretless.feature.Magnitudes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;

/**
 * One feature as the {@link LinearModel} computes with it. Folding works out, from the feature's slot, all that is the
 * same for every row that has it. The writer folds a feature once for each block, lets the block's rows change the
 * term, and stores it once.
 */
final class Term {
    static final int WORDS = 5;

    /** The heap that one takes, with its places in the arrays that refer to it. */
    static final int BYTES = 240;

    /**
     * Each word of a slot has two {@link Halves}. A filter has its mean times its precision, and the data's part of
     * that precision.
     */
    private static final int NARROW = 0;

    private static final int WIDE = 1;

    /** The weight of gradient descent, and its Σg². */
    private static final int GRADIENT = 2;

    /** The clicks and the non-clicks. */
    private static final int COUNTS = 3;

    /** The drift test's sum of residuals, and the largest magnitude of the value, which has the sign of the era. */
    private static final int HISTORY = 4;

    private static final long[] UNSEEN = new long[WORDS];

    long key;
    int tag;

    /** See {@link FieldIndex}. A feature of a field that has never been learned adds nothing to a logit. */
    int coordinate;

    /** Whether it is a category of a known field, whose value of 1 has no unit to remove. */
    boolean isPlain;

    double gradientWeight;
    double narrowMean;
    double narrowVariance;
    double wideMean;
    double wideVariance;

    /** What each unit of its value adds to the logit through the blend's inputs for its field. */
    double direct;

    double squares;
    double clicks;
    double others;
    double residuals;
    double largest;

    /** Since it was folded: the rows that it has learned, and their information. */
    int rows;

    double ageing;

    /** The blend's inputs for each unit of its value. Those of a linear feature depend on its number instead. */
    double logOdds;

    double levelInput;

    /** The part of {@link #direct} that no weight of the blend multiplies. See {@link Rarity#imputed}. */
    double imputed;

    double level;
    double narrowPrior;
    int timesSeen;

    /** The {@link StreamChanges#era} in which it last learned, or 0 if it is new. */
    double era;

    /**
     * Reads the slot of the feature whose key, tag and coordinate it has been given. It takes a slot's parts, since the
     * JIT would allocate a whole one.
     */
    void fold(long[] words, int start, LinearModel model) {
        boolean known = coordinate != FieldIndex.UNKNOWN;
        var slot = new Slot(known ? words : UNSEEN, known ? start : 0);
        Rates rates = model.rates();
        FieldStatistics field = model.field(known ? coordinate : 0);
        int form = Tags.form(tag);
        long narrow = slot.bits(NARROW);
        long wide = slot.bits(WIDE);
        long counts = slot.bits(COUNTS);

        isPlain = known && form < Tags.NUMERIC;
        narrowPrior =
                field.precisionFactor * (form == Tags.MAGNITUDE ? rates.magnitudePrecision() : rates.narrowPrecision());
        narrowVariance = 1 / (narrowPrior + Halves.second(narrow));
        narrowMean = Halves.first(narrow) * narrowVariance;
        wideVariance = 1 / (rates.widePrecision() + Halves.second(wide));
        wideMean = Halves.first(wide) * wideVariance;
        gradientWeight = Halves.first(slot.bits(GRADIENT));
        clicks = Halves.first(counts);
        others = Halves.second(counts);
        largest = known ? Math.abs(Halves.second(slot.bits(HISTORY))) : Double.POSITIVE_INFINITY;
        foldInputs(form, field, rates, model);
    }

    private void foldInputs(int form, FieldStatistics field, Rates rates, LinearModel model) {
        if (form == Tags.CATEGORY) {
            double trust = field.rarity.trust(sightings(), rates);
            level = rates.level(sightings());
            levelInput = rates.levelScale() * field.centred(level) * trust;
            imputed = field.rarity.imputed(trust);
        } else {
            level = form == Tags.MAGNITUDE ? levelOf(Magnitudes.value(key)) : 0;
            levelInput = form == Tags.MAGNITUDE ? rates.levelScale() * field.standardised(level) : 0;
            imputed = 0;
        }
        double odds = model.odds();
        double prior = rates.priorCount() * (odds > 1 ? odds : 1) * field.countFactor;
        logOdds = isPlain ? Logarithm.roughly((clicks + prior) / (others * odds + prior)) : 0;
        double[] w = model.weights();
        int at = Inputs.start(coordinate);
        direct = (w[at + Inputs.PRESENCE] + w[at + Inputs.WIDE_SHARE] * wideMean)
                + (w[at + Inputs.LOG_ODDS] * logOdds + w[at + Inputs.LEVEL] * levelInput)
                + imputed;
    }

    /** Reads the rest of the slot, which only learning needs. */
    void prepareToLearn(Slot slot) {
        squares = Halves.second(slot.bits(GRADIENT));
        residuals = Halves.first(slot.bits(HISTORY));
        era = Math.signum(Halves.second(slot.bits(HISTORY)));
        timesSeen = slot.timesSeen();
        rows = 0;
        ageing = 0;
    }

    /** Returns the level of a number: its logarithm, with its sign. */
    static double levelOf(double number) {
        double size = Logarithm.roughly(1 + Math.abs(number));
        return number < 0 ? -size : size;
    }

    /** Divides a value by the largest magnitude that the feature has had. */
    double withoutUnit(double value) {
        return value == 0 ? 0 : value / Math.max(Math.abs(value), largest);
    }

    boolean isKnownNumber() {
        return Tags.isLinear(tag) && coordinate != FieldIndex.UNKNOWN;
    }

    /** Returns the faded weight of the examples that have had the feature. */
    double sightings() {
        return clicks + others;
    }

    /** Adds to its variances, and discounts its counts alike, since the feature's rate has changed. */
    void jump(double variance, Rates rates) {
        narrowVariance = 1 / (narrowPrior + precision(narrowVariance, narrowPrior, variance));
        wideVariance = 1 / (rates.widePrecision() + precision(wideVariance, rates.widePrecision(), variance));
        double kept = 1 / (1 + variance * clicks * others / sightings());
        clicks *= kept;
        others *= kept;
        residuals = 0;
    }

    /** Forgets as much as the information that it has learned calls for, and writes its slot. */
    void store(long[] words, int start, Rates rates, long dither) {
        var slot = new Slot(words, start);
        // The largest magnitude is rounded down, so that it stays as it is while no value exceeds it.
        slot.setBits(HISTORY, Halves.of(residuals, era * largest, 0));
        slot.setBits(GRADIENT, Halves.of(gradientWeight, squares, dither));
        slot.setBits(NARROW, filter(narrowMean, narrowVariance, narrowPrior, rates.narrowDrift() * ageing, dither));
        slot.setBits(WIDE, filter(wideMean, wideVariance, rates.widePrecision(), rates.wideDrift() * ageing, dither));
        double kept = 1 / (1 + rates.countFading() * ageing);
        slot.setBits(COUNTS, Halves.of(clicks * kept, others * kept, dither));
        slot.countSeen(rows - 1);
    }

    /** The prior's precision is not stored, so it may change between blocks. */
    private static long filter(double mean, double variance, double prior, double drift, long dither) {
        double precision = precision(variance, prior, drift);
        return Halves.of(mean * (prior + precision), precision, dither);
    }

    /** Returns the data's part of a filter's precision, once the weight has drifted by a variance. */
    private static double precision(double variance, double prior, double drift) {
        double learned = 1 - prior * variance;
        return learned > 0 ? learned / (variance + drift * learned) : 0;
    }
}
