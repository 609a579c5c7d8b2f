package dev.regretless.learn.auto;

import dev.regretless.feature.Scales;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;

/** Applies one step's labels to the base learners in the {@link Term} of each feature of a row. */
final class TermStep {
    private static final double MAX_JUMP = 2;
    private static final double MISFIT_VARIANCE = 0.03;

    /** From this information, a feature's threshold of change rises, as a false alarm has had more chances. */
    private static final double QUIET = 100;

    private TermStep() {}

    /**
     * Changes the terms of a row that has just been read.
     *
     * @param anchor what the base learners add their weights to
     */
    static void apply(LinearRow row, Rates rates, LearningStep step, double anchor, double era) {
        Labels labels = step.wholeLabels();
        Derivatives blended = step.derivatives().times(1 / step.tempering().share());
        Derivatives narrow = filterStep(labels, anchor, row.narrowMean, row.narrowSpread);
        Derivatives wide = filterStep(labels, anchor, row.wideMean, row.wideSpread);
        Derivatives explicit = labels.at(anchor + row.gradient);
        double squares = labels.squaredResiduals(explicit);
        double descent = (labels.areHeavy()
                        ? labels.forStep(anchor + row.gradient, reach(row, rates, squares))
                        : explicit)
                .gradient();
        double keptResiduals = 1 / (1 + blended.curvature() / rates.testMemory());
        double chanceVariance =
                step.dispersion() * rates.testMemory() / 2 + heavyVariance(labels, blended, row.narrowSpread);
        double threshold = rates.testThreshold() * chanceVariance;
        double ageing = narrow.ageing();
        Tempering tempering = step.tempering();
        for (int i = row.from(); i < row.to(); i++) {
            Term term = row.term(i);
            double part = tempering.shareOf(term.key);
            double x = part * row.value(i);
            term.squares += squares * x * x;
            term.gradientWeight -= rate(rates, term.squares) * descent * x;
            term.narrowMean -= narrow.gradient() * x * term.narrowVariance;
            term.narrowVariance /= 1 + narrow.curvature() * x * x * term.narrowVariance;
            term.wideMean -= wide.gradient() * x * term.wideVariance;
            term.wideVariance /= 1 + wide.curvature() * x * x * term.wideVariance;
            double magnitude = Math.abs(row.number(i));
            if (magnitude > term.largest) {
                widen(term, magnitude);
            }
            term.clicks += part * labels.clicks();
            term.others += part * labels.others();
            term.ageing += ageing;
            term.rows++;
            term.residuals = term.residuals * keptResiduals + blended.gradient() * x;
            if (term.era == -era) {
                term.jump(rates.streamJump(), rates);
            } else if (term.residuals * term.residuals > threshold) {
                testForChange(term, rates, chanceVariance, step.dispersion(), blended.curvature());
            }
            term.era = era;
        }
    }

    private static void widen(Term term, double magnitude) {
        term.largest = Math.min(magnitude, term.largest + Scales.mostGrowth(term.largest, term.sightings()));
    }

    /**
     * A large sum of residuals shows a change of the feature's rate, and its variances then grow by about the square of
     * that change. A sum of weighted labels has a long tail, which Bernstein's inequality allows for.
     */
    private static void testForChange(Term term, Rates rates, double variance, double dispersion, double curvature) {
        double square = term.residuals * term.residuals;
        double chances = 1 + Math.max(0, 1 / term.narrowVariance - term.narrowPrior) / QUIET;
        double widened = variance + Math.abs(term.residuals) * (dispersion - 1) / 3;
        if (square > (rates.testThreshold() + 2 * Logarithm.of(chances)) * widened) {
            double information = rates.testMemory() + curvature;
            term.jump(Math.min(MAX_JUMP, rates.featureJump() * square / (information * information)), rates);
        }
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
    private static double reach(LinearRow row, Rates rates, double squares) {
        double reach = 0;
        for (int i = row.from(); i < row.to(); i++) {
            double xx = row.value(i) * row.value(i);
            reach += xx * rate(rates, row.term(i).squares + squares * xx);
        }
        return reach;
    }

    private static double rate(Rates rates, double squares) {
        return rates.gradientRate() / (rates.gradientDamping() + Math.sqrt(squares));
    }
}
