package dev.regretless.learn;

import dev.regretless.feature.Slots;

/** What one example teaches the sparse learners in each of its features' slots. */
final class AutoLesson {
    private static final double COUNT_FADING = 1e-5;
    private static final double NARROW_DRIFT = 1e-6;
    private static final double WIDE_DRIFT = 1e-3;
    private static final double SURPRISE_DEVIATIONS = 3.3;

    /** The variance that a weight gains when its own rate has moved, and when the whole stream has. */
    private static final double FEATURE_JUMP = 0.2;

    private static final double ERA_JUMP = 1;
    private final AutoRow row;
    private final AutoRates rates;
    private final boolean click;
    private final double weight;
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
    }

    /** @param residual that of the blend, unweighted */
    AutoLesson(AutoRow row, AutoRates rates, double offset, boolean click, double weight, double residual) {
        this.row = row;
        this.rates = rates;
        this.click = click;
        this.weight = weight;
        this.slowResidual = weight * Logistic.residual(offset + row.slow, click);
        this.fastResidual = weight * Logistic.residual(offset + row.fast, click);
        this.narrow = Filter.of(offset + row.narrow(), row.narrowSpread, click, weight);
        this.wide = Filter.of(offset + row.wide(), row.wideSpread, click, weight);
        this.residual = weight * residual;
        double information = weight * Logistic.curvature(residual);
        this.keptSurprise = 1 / (1 + information / rates.detectorMemory());
        this.keptCount = 1 / (1 + 4 * information * COUNT_FADING);
    }

    /** The loss's derivative in the logarithm of feature i's narrow prior variance. Ask before {@link #teach}. */
    double priorSlope(int i) {
        double variance = row.narrowVariance[i];
        return narrow.step * row.value[i] * row.slots.get(i, AutoRow.NARROW) * variance * variance * row.narrowPrior[i];
    }

    /** {@code outdated} says that the stream has changed since the feature was last seen. */
    void teach(int i, boolean outdated) {
        Slots slots = row.slots;
        double x = row.value[i];
        descend(i, AutoRow.SLOW_WEIGHT, slowResidual * x, rates.slowAlpha(), rates.slowBeta());
        descend(i, AutoRow.FAST_WEIGHT, fastResidual * x, rates.fastAlpha(), rates.fastBeta());

        // Residuals that keep one sign for too long mean that the feature's rate has moved: old evidence then counts
        // less.
        double surprise = slots.get(i, AutoRow.SURPRISE) * keptSurprise + residual * x;
        boolean moved = outdated
                || surprise * surprise > SURPRISE_DEVIATIONS * SURPRISE_DEVIATIONS / 2 * rates.detectorMemory();
        slots.set(i, AutoRow.SURPRISE, moved ? 0 : surprise);
        double jump = outdated ? ERA_JUMP : moved ? FEATURE_JUMP : 0;
        filter(i, AutoRow.NARROW, narrow, row.narrowVariance[i], row.narrowPrior[i], jump + NARROW_DRIFT * narrow.gain);
        filter(i, AutoRow.WIDE, wide, row.wideVariance[i], rates.widePrecision(), jump + WIDE_DRIFT * wide.gain);

        double clicks = slots.get(i, AutoRow.CLICKS) + (click ? weight : 0);
        double others = slots.get(i, AutoRow.OTHERS) + (click ? 0 : weight);
        double kept = moved ? 1 / (1 + jump * clicks * others / (clicks + others)) : keptCount;
        slots.set(i, AutoRow.CLICKS, clicks * kept);
        slots.set(i, AutoRow.OTHERS, others * kept);
    }

    /** Per-coordinate gradient descent, which is FTRL-Proximal with no regulariser. The next word holds Σg². */
    private void descend(int i, int word, double g, double alpha, double beta) {
        double squares = row.slots.get(i, word + 1) + g * g;
        row.slots.set(i, word + 1, squares);
        row.slots.set(i, word, row.slots.get(i, word) - alpha * g / (beta + Math.sqrt(squares)));
    }

    /** One step of {@link Bayes}, in a form that leaves the prior free to change. */
    private void filter(int i, int word, Filter filter, double variance, double prior, double drift) {
        double x = row.value[i];
        double mean = (row.slots.get(i, word) - filter.step * x) * variance;
        double precision = row.slots.get(i, word + 1) + filter.gain * x * x;
        precision /= 1 + drift * precision;
        row.slots.set(i, word + 1, precision);
        row.slots.set(i, word, mean * (prior + precision));
    }
}
