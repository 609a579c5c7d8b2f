package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Scales;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;

/** Applies one step's labels to the base learners in the slot of each feature of a row. */
final class SlotStep {
    private static final double MAX_JUMP = 2;
    private static final double MISFIT_VARIANCE = 0.03;

    /** From this information, a feature's threshold of change rises, as a false alarm has had more chances. */
    private static final double QUIET = 100;

    private final Rates rates;
    private final Labels labels;
    private final Tempering tempering;
    private final double dispersion;
    private final double era;
    private final long dither;
    private final Derivatives narrow;
    private final Derivatives wide;

    private final double narrowDrift;
    private final double wideDrift;
    private final double descent;
    private final double squares;
    private final double residual;
    private final double keptResiduals;
    private final double keptCounts;
    private final double residualThreshold;
    private final double jumpScale;

    /**
     * Works out what is the same for all of a row's features.
     *
     * @param anchor what the base learners add their weights to
     *
     */
    SlotStep(LinearRow row, int size, Rates rates, LearningStep step, double anchor, double era) {

        this.rates = rates;
        this.labels = step.wholeLabels();
        this.tempering = step.tempering();
        this.dispersion = step.dispersion();
        Derivatives blended = labels.at(step.offset() + step.score());
        this.era = era;
        this.dither = step.dither();
        narrow = filterStep(labels, anchor, row.narrowMean, row.narrowSpread);
        wide = filterStep(labels, anchor, row.wideMean, row.wideSpread);

        narrowDrift = rates.narrowDrift() * narrow.ageing();
        wideDrift = rates.wideDrift() * wide.ageing();
        Derivatives explicit = labels.at(anchor + row.gradient);
        squares = labels.squaredResiduals(explicit);
        descent = (labels.areHeavy()
                        ? labels.forStep(anchor + row.gradient, reach(row, size, rates, squares))
                        : explicit)
                .gradient();
        residual = blended.gradient();
        keptResiduals = 1 / (1 + blended.curvature() / rates.testMemory());
        keptCounts = 1 / (1 + blended.ageing() * rates.countFading());

        residualThreshold = rates.testThreshold()
                * (step.dispersion() * rates.testMemory() / 2 + heavyVariance(labels, blended, row.narrowSpread));
        double information = rates.testMemory() + blended.curvature();
        jumpScale = rates.featureJump() / (information * information);
    }

    /** Returns the variance that a heavy step adds to the drift test. Counts may differ from the model by its error. */
    private static double heavyVariance(Labels labels, Derivatives d, double spread) {
        if (!labels.areHeavy()) {
            return 0;
        }
        return labels.counted() ? d.curvature() * (1 + d.curvature() * (spread + MISFIT_VARIANCE)) : labels.variance(d);
    }

    /** Returns the derivatives with respect to a filter's sum, whose logit is moderated by its variance. */
    static Derivatives filterStep(Labels labels, double anchor, double mean, double spread) {
        double kappa = Logistic.moderation(spread);

        Derivatives d = labels.forStep(anchor + kappa * mean, kappa * kappa * spread);
        return new Derivatives(kappa * d.gradient(), kappa * kappa * d.curvature());
    }

    /** Returns how far gradient descent moves the row's logit for each unit of gradient. */
    private static double reach(LinearRow row, int size, Rates rates, double squares) {
        double reach = 0;
        for (int i = 0; i < size; i++) {
            double xx = row.values[i] * row.values[i];
            reach += xx * rate(rates, Halves.second(row.slots.of(i).bits(LinearRow.GRADIENT)) + squares * xx);
        }
        return reach;
    }

    private static double rate(Rates rates, double squares) {
        return rates.gradientRate() / (rates.gradientDamping() + Math.sqrt(squares));
    }

    /** Updates the slots of a row's features. */
    void apply(Features features, LinearRow row) {
        // No slot is passed to another method, which would make the JIT allocate it.
        for (int i = 0; i < features.size(); i++) {
            Slot slot = row.slots.of(i);
            LinearRow.Term term = row.term(i);
            double part = tempering.shareOf(features.key(i));
            double x = part * row.values[i];
            long narrowWord = slot.bits(LinearRow.NARROW);
            long counts = slot.bits(LinearRow.COUNTS);
            long history = slot.bits(LinearRow.HISTORY);
            double residuals = Halves.first(history) * keptResiduals + residual * x;
            double largest = Halves.second(history) * era;
            // A large sum of residuals shows a change of the feature's rate. Its variances grow by about its square.
            double jump = 0;
            if (largest < 0 || (residuals * residuals > residualThreshold && isBeyondChance(narrowWord, residuals))) {
                jump = largest < 0 ? rates.streamJump() : Math.min(MAX_JUMP, residuals * residuals * jumpScale);
                residuals = 0;
                largest = Math.abs(largest);
            }
            double magnitude = Math.abs(features.value(i));
            if (magnitude > largest) {
                largest = Math.min(
                        magnitude, largest + Scales.mostGrowth(largest, Halves.first(counts) + Halves.second(counts)));
            }
            // The largest magnitude is rounded down, so that it stays as it is while no value exceeds it.
            slot.setBits(LinearRow.HISTORY, Halves.of(residuals, era * largest, 0));
            slot.setBits(LinearRow.GRADIENT, descend(slot.bits(LinearRow.GRADIENT), x));
            slot.setBits(
                    LinearRow.NARROW,
                    filter(narrowWord, narrow, x, term.narrowVariance, term.narrowPrior, jump + narrowDrift));
            slot.setBits(
                    LinearRow.WIDE,
                    filter(
                            slot.bits(LinearRow.WIDE),
                            wide,
                            x,
                            term.wideVariance,
                            rates.widePrecision(),
                            jump + wideDrift));
            slot.setBits(LinearRow.COUNTS, count(counts, part, jump));
        }
    }

    private long descend(long stored, double x) {
        double sum = Halves.second(stored) + squares * x * x;
        return Halves.of(Halves.first(stored) - rate(rates, sum) * descent * x, sum, dither);
    }

    /** A sum of weighted labels has a long tail, which Bernstein's inequality allows for. */
    private boolean isBeyondChance(long narrowWord, double residuals) {
        double chances = 1 + Halves.second(narrowWord) / QUIET;
        double variance = residualThreshold / rates.testThreshold() + Math.abs(residuals) * (dispersion - 1) / 3;
        return residuals * residuals > (rates.testThreshold() + 2 * Logarithm.of(chances)) * variance;
    }

    private long count(long counts, double part, double jump) {
        double clicks = Halves.first(counts) + part * labels.clicks();
        double others = Halves.second(counts) + part * labels.others();
        double kept = jump > 0 ? 1 / (1 + jump * clicks * others / (clicks + others)) : keptCounts;
        return Halves.of(clicks * kept, others * kept, dither);
    }

    /** One step of a diagonal Bayesian filter. The prior's precision is not stored, so it may change between steps. */
    private long filter(long stored, Derivatives d, double x, double variance, double prior, double drift) {

        double mean = (Halves.first(stored) - d.gradient() * x) * variance;
        double precision = Halves.second(stored) + d.curvature() * x * x;
        precision /= 1 + drift * precision;
        return Halves.of(mean * (prior + precision), precision, dither);
    }
}
