package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.sparse.Bayes;
import dev.regretless.table.Slot;

/** What one example teaches the sparse learners in each of its features' slots. */
final class SlotUpdate {
    private static final double COUNT_FADING = 1e-5;
    private static final double NARROW_DRIFT = 1e-6;
    private static final double WIDE_DRIFT = 1e-3;
    private static final double SURPRISE_DEVIATIONS = 3.3;

    /** The variance that a weight gains when its own rate has moved, and when the whole stream has. */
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
    private final double keptSurprise;
    private final double keptCount;

    /** A filter's step for a feature of unit value and variance, and the precision that the feature gains. */
    private record Filter(double step, double gain) {
        static Filter of(double logit, double spread, boolean click, double weight) {
            double kappa = Logistic.moderation(spread);
            double r = Logistic.residual(logit, click);
            double repeats = Bayes.repeats(weight, kappa * kappa * spread, r);
            return new Filter(repeats * kappa * r, repeats * kappa * kappa * Logistic.curvature(r));
        }

        /** One step of {@link Bayes}, in a form that leaves the prior free to change. */
        void move(Slot slot, int word, double x, double variance, double prior, double drift) {
            double mean = (slot.get(word) - step * x) * variance;
            double precision = slot.get(word + 1) + gain * x * x;
            precision /= 1 + drift * precision;
            slot.setRatio(word, mean * (prior + precision), precision);
        }
    }

    /** @param residual that of the blend, unweighted */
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
        this.keptSurprise = 1 / (1 + information / rates.detectorMemory());
        this.keptCount = 1 / (1 + 4 * information * COUNT_FADING);
    }

    /** The loss's derivative in the logarithm of a feature's narrow prior variance. Ask before {@link #teach}. */
    double priorSlope(Slot slot, AutoRow.Term term) {
        double variance = term.narrowVariance;
        return narrow.step * term.value * slot.get(AutoRow.NARROW) * variance * variance * term.narrowPrior;
    }

    /** {@code outdated} says that the stream has changed since the feature was last seen. */
    void teach(Slot slot, AutoRow.Term term, boolean outdated) {
        double x = term.value;
        descend(slot, AutoRow.SLOW_WEIGHT, slowResidual * x, rates.slowAlpha(), rates.slowBeta());
        descend(slot, AutoRow.FAST_WEIGHT, fastResidual * x, rates.fastAlpha(), rates.fastBeta());

        // Residuals that keep one sign for too long mean that the feature's rate has moved: old evidence then counts
        // less.
        double surprise = slot.get(AutoRow.SURPRISE) * keptSurprise + residual * x;
        boolean moved = outdated
                || surprise * surprise > SURPRISE_DEVIATIONS * SURPRISE_DEVIATIONS / 2 * rates.detectorMemory();
        slot.set(AutoRow.SURPRISE, moved ? 0 : surprise);
        double jump = outdated ? ERA_JUMP : moved ? FEATURE_JUMP : 0;
        narrow.move(slot, AutoRow.NARROW, x, term.narrowVariance, term.narrowPrior, jump + NARROW_DRIFT * narrow.gain);
        wide.move(slot, AutoRow.WIDE, x, term.wideVariance, rates.widePrecision(), jump + WIDE_DRIFT * wide.gain);

        double clicks = slot.get(AutoRow.CLICKS) + newClicks;
        double others = slot.get(AutoRow.OTHERS) + newOthers;
        double kept = moved ? 1 / (1 + jump * clicks * others / (clicks + others)) : keptCount;
        // One count from before a sharp discount and one from after it would give odds that are far from both states'.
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
