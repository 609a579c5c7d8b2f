package dev.regretless.learn.auto;

import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;

/**
 * What one learning step observes: a total weight of clicks and of non-clicks, all with the same features.
 *
 * @param counted whether each unit of weight is an observation of its own. Otherwise it is one weighted observation,
 *     which is as noisy as any other.
 */
record Labels(double clicks, double others, boolean counted) {
    private static final int MAX_ITERATIONS = 60;
    private static final double TOLERANCE = 1e-4;

    static Labels of(boolean click, double weight) {
        return new Labels(click ? weight : 0, click ? 0 : weight, false);
    }

    double weight() {
        return clicks + others;
    }

    double examples() {
        return counted ? weight() : 1;
    }

    Labels times(double factor) {
        return new Labels(factor * clicks, factor * others, counted);
    }

    /** Whether a plain gradient step might overshoot. */
    boolean areHeavy() {
        return weight() > 1;
    }

    Derivatives at(double logit) {
        double odds = Exponential.of(Logistic.clamp(logit));
        double q = 1 / (1 + odds);
        double p = odds * q;
        return new Derivatives(others * p - clicks * q, weight() * p * q);
    }

    /**
     * Returns the derivatives for a part whose logit moves by −reach × gradient. Heavy labels take an implicit step:
     * the derivatives are those at the logit where the step ends. So it stops short of the labels' own rate, as many
     * small steps would (Karampatziakis and Langford 2011).
     */
    Derivatives forStep(double logit, double reach) {
        Derivatives here = at(logit);
        return areHeavy() && reach > 0 ? solveImplicit(Logistic.clamp(logit), reach, here) : here;
    }

    /** Finds the move δ with δ + reach·G(z + δ) = 0 by Newton's method, which bisects when it leaves its bracket. */
    private Derivatives solveImplicit(double logit, double reach, Derivatives start) {
        double explicit = Logistic.limit(logit - reach * start.gradient()) - logit;
        double low = Math.min(0, explicit);
        double high = Math.max(0, explicit);
        double move = 0;
        Derivatives there = start;
        for (int i = 0; i < MAX_ITERATIONS; i++) {
            double error = move + reach * there.gradient();
            low = error < 0 ? move : low;
            high = error > 0 ? move : high;
            double newton = move - error / (1 + reach * there.curvature());
            double next = newton >= low && newton <= high ? newton : (low + high) / 2;
            boolean converged = Math.abs(next - move) < TOLERANCE;
            move = next;
            if (converged) {
                break;
            }
            there = at(logit + move);
        }
        return new Derivatives(-move / reach, there.curvature());
    }

    /** Returns Σ(p − y)² over the labels, which is what that many single examples would add to AdaGrad's sum. */
    double squaredResiduals(Derivatives d) {
        double weight = weight();
        return (d.gradient() * d.gradient() + clicks * others) / weight;
    }

    /**
     * Estimates the gradient's variance. It averages the expected and the observed, so one rare click proves nothing.
     */
    double variance(Derivatives d) {
        return ((counted ? 1 : weight()) * d.curvature() + d.gradient() * d.gradient()) / 2;
    }

    /** Returns how much lower the log loss is at {@code to} than at {@code from}. */
    double lossSaved(double from, double to) {
        double a = Logistic.clamp(from);
        double b = Logistic.clamp(to);
        return weight() * Logarithm.of((1 + Exponential.of(a)) / (1 + Exponential.of(b))) - clicks * (a - b);
    }
}
