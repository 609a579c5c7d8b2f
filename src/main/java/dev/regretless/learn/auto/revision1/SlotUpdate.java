package dev.regretless.learn.auto.revision1;

import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.sparse.Bayes;
import dev.regretless.table.Slot;

/** Applies one example to the base learners in the slot of each of its features. */
final class SlotUpdate {
    private static final double COUNT_FADING = 1e-5;
    private static final double NARROW_DRIFT = 1e-6;
    private static final double WIDE_DRIFT = 1e-3;
    private static final double DRIFT_TEST_DEVIATIONS = 3.3;

    /** The variance that is added to a weight when its feature's rate changes, and when the whole stream changes. */
    private static final double FEATURE_JUMP = 0.2;

    private static final double ERA_JUMP = 1;

    /** Readers ignore a slot's counts while an update multiplies them by less than this. */
    private static final double SHARP_DISCOUNT = 0.99;

    private final AutoRates rates;
    private final double newClicks;
    private final double newOthers;
    private final double slowResidual;
    private final double fastResidual;
    private final Filter narrow;
    private final Filter wide;
    private final double residual;
    private final double keptResidualSum;
    private final double keptCount;

    /** A filter's step for a feature of unit value and unit variance, and the precision that such a feature gains. */
    private record Filter(double step, double gain) {
        static Filter of(double logit, double spread, boolean click, double weight) {
            double kappa = Logistic.moderation(spread);
            double r = Logistic.residual(logit, click);
            double repeats = Bayes.repeats(weight, kappa * kappa * spread, r);
            return new Filter(repeats * kappa * r, repeats * kappa * kappa * Logistic.curvature(r));
        }

        /** Takes one step of {@link Bayes}. The prior's precision is not stored, so it may change between steps. */
        void move(Slot slot, int word, double x, double variance, double prior, double drift) {
            double mean = (slot.get(word) - step * x) * variance;
            double precision = slot.get(word + 1) + gain * x * x;
            precision /= 1 + drift * precision;
            slot.setRatio(word, mean * (prior + precision), precision);
        }
    }

    /** @param residual the unweighted residual of the blended prediction */
    SlotUpdate(AutoRow row, AutoRates rates, double offset, boolean click, double weight, double residual) {
        this.rates = rates;
        this.newClicks = click ? weight : 0;
        this.newOthers = click ? 0 : weight;
        this.slowResidual = weight * Logistic.residual(offset + row.slow, click);
        this.fastResidual = weight * Logistic.residual(offset + row.fast, click);
        this.narrow = Filter.of(offset + row.narrow(), row.narrowSpread, click, weight);
        this.wide = Filter.of(offset + row.wide(), row.wideSpread, click, weight);
        this.residual = weight * residual;
        double information = weight * Logistic.curvature(residual);
        this.keptResidualSum = 1 / (1 + information / rates.detectorMemory());
        this.keptCount = 1 / (1 + 4 * information * COUNT_FADING);
    }

    /**
     * Returns the derivative of the loss with respect to the logarithm of a feature's narrow prior variance. It must be
     * called before {@link #apply}.
     */
    double priorSlope(Slot slot, AutoRow.Term term) {
        double variance = term.narrowVariance;
        return narrow.step * term.value * slot.get(AutoRow.NARROW) * variance * variance * term.narrowPrior;
    }

    /** Updates one slot. {@code outdated} is true if the stream has changed since the feature was last seen. */
    void apply(Slot slot, AutoRow.Term term, boolean outdated) {
        double x = term.value;
        descend(slot, AutoRow.SLOW_WEIGHT, slowResidual * x, rates.slowAlpha(), rates.slowBeta());
        descend(slot, AutoRow.FAST_WEIGHT, fastResidual * x, rates.fastAlpha(), rates.fastBeta());

        // A large running sum of residuals means that the feature's click rate has changed. Its old evidence is then
        // discounted.
        double residualSum = slot.get(AutoRow.RESIDUAL_SUM) * keptResidualSum + residual * x;
        boolean moved = outdated
                || residualSum * residualSum
                        > DRIFT_TEST_DEVIATIONS * DRIFT_TEST_DEVIATIONS / 2 * rates.detectorMemory();
        slot.set(AutoRow.RESIDUAL_SUM, moved ? 0 : residualSum);
        double jump = outdated ? ERA_JUMP : moved ? FEATURE_JUMP : 0;
        narrow.move(slot, AutoRow.NARROW, x, term.narrowVariance, term.narrowPrior, jump + NARROW_DRIFT * narrow.gain);
        wide.move(slot, AutoRow.WIDE, x, term.wideVariance, rates.widePrecision(), jump + WIDE_DRIFT * wide.gain);

        double clicks = slot.get(AutoRow.CLICKS) + newClicks;
        double others = slot.get(AutoRow.OTHERS) + newOthers;
        double kept = moved ? 1 / (1 + jump * clicks * others / (clicks + others)) : keptCount;
        // A reader that paired a count from before a sharp discount with one from after it would get odds that are far
        // from those of either state.
        double interim = kept < SHARP_DISCOUNT ? AutoRow.COUNTS_CHANGING : slot.get(AutoRow.OTHERS);
        slot.setPair(AutoRow.CLICKS, clicks * kept, others * kept, interim);
    }

    /** Per-coordinate gradient descent, which is FTRL-Proximal with no regulariser. The next word holds Σg². */
    private static void descend(Slot slot, int word, double g, double alpha, double beta) {
        double squares = slot.get(word + 1) + g * g;
        slot.set(word + 1, squares);
        slot.set(word, slot.get(word) - alpha * g / (beta + Math.sqrt(squares)));
    }
}
