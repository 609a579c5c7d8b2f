package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logistic;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;

/** Applies one step's labels to the base learners in the slot of each feature of a row. */
final class SlotStep {
    private static final double MAX_JUMP = 2;
    private static final double MISFIT_VARIANCE = 0.03;

    private final Rates rates;
    private final Labels labels;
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
     * @param lag see {@link Offset#lag}
     * @param blended the derivatives at the blended logit
     */
    SlotStep(LinearRow row, int size, Rates rates, LearningStep step, double lag, Derivatives blended, double era) {
        double anchor = step.offset() + lag;
        this.rates = rates;
        this.labels = step.labels();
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

    /**
     * Returns the derivative of the loss with respect to the logarithm of a feature's narrow prior variance. It must be
     * called before {@link #apply}.
     */
    double priorSlope(Slot slot, LinearRow.Term term, double x) {
        double variance = term.narrowVariance;
        return narrow.gradient()
                * x
                * Halves.first(slot.bits(LinearRow.NARROW))
                * variance
                * variance
                * term.narrowPrior;
    }

    /** Updates the slot of feature i, whose value with its unit is {@code raw}. */
    void apply(LinearRow row, int i, double raw) {
        Slot slot = row.slots.of(i);
        LinearRow.Term term = row.term(i);
        double x = row.values[i];
        descend(slot, x);
        double jump = testForDrift(slot, x, Math.abs(raw));
        filter(slot, LinearRow.NARROW, narrow, x, term.narrowVariance, term.narrowPrior, jump + narrowDrift);
        filter(slot, LinearRow.WIDE, wide, x, term.wideVariance, rates.widePrecision(), jump + wideDrift);
        count(slot, jump);
    }

    private void descend(Slot slot, double x) {
        long stored = slot.bits(LinearRow.GRADIENT);
        double sum = Halves.second(stored) + squares * x * x;
        slot.setBits(LinearRow.GRADIENT, Halves.of(Halves.first(stored) - rate(rates, sum) * descent * x, sum, dither));
    }

    /**
     * Returns the variance to add to a feature's weights, which is 0 unless its rate or the whole stream has changed. A
     * large sum of residuals shows a change of its rate, and the variance is then about the square of that change.
     */
    private double testForDrift(Slot slot, double x, double magnitude) {
        long history = slot.bits(LinearRow.HISTORY);
        double residuals = Halves.first(history) * keptResiduals + residual * x;
        double largest = Halves.second(history) * era;
        double jump = 0;
        if (largest < 0 || residuals * residuals > residualThreshold) {
            jump = largest < 0 ? rates.streamJump() : Math.min(MAX_JUMP, residuals * residuals * jumpScale);
            residuals = 0;
            largest = Math.abs(largest);
        }
        // The largest magnitude is rounded down, so that it stays as it is while no value exceeds it.
        slot.setBits(LinearRow.HISTORY, Halves.of(residuals, era * (magnitude > largest ? magnitude : largest), 0));
        return jump;
    }

    private void count(Slot slot, double jump) {
        long counts = slot.bits(LinearRow.COUNTS);
        double clicks = Halves.first(counts) + labels.clicks();
        double others = Halves.second(counts) + labels.others();
        double kept = jump > 0 ? 1 / (1 + jump * clicks * others / (clicks + others)) : keptCounts;
        slot.setBits(LinearRow.COUNTS, Halves.of(clicks * kept, others * kept, dither));
    }

    /** One step of a diagonal Bayesian filter. The prior's precision is not stored, so it may change between steps. */
    private void filter(Slot slot, int word, Derivatives d, double x, double variance, double prior, double drift) {
        long stored = slot.bits(word);
        double mean = (Halves.first(stored) - d.gradient() * x) * variance;
        double precision = Halves.second(stored) + d.curvature() * x * x;
        precision /= 1 + drift * precision;
        slot.setBits(word, Halves.of(mean * (prior + precision), precision, dither));
    }
}
