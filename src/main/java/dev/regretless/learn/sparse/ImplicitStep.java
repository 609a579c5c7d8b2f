package dev.regretless.learn.sparse;

import dev.regretless.learn.math.Logistic;
import java.util.function.DoubleUnaryOperator;

/**
 * Solves a step whose gradient is taken at the logit where the step ends (Kulis and Bartlett, "Implicit online
 * learning", ICML 2010). However many showings a row stands for, such a step stops short of the row's own click rate.
 */
final class ImplicitStep {
    /** Enough to narrow the range of logits to the precision of a double. */
    private static final int HALVINGS = 56;

    private ImplicitStep() {}

    /** Whether the counts are no more than one ordinary example, for which the ordinary step serves. */
    static boolean isOneExample(double clicks, double others) {
        return Math.min(clicks, others) == 0 && clicks + others <= 1;
    }

    /** The derivative of the row's total loss in the logit. */
    static double gradient(double z, double clicks, double others) {
        return clicks * Logistic.residual(z, true) + others * Logistic.residual(z, false);
    }

    /** Returns the logit z at which a step with the gradient at z ends. {@code end} gives where each such step ends. */
    static double solve(DoubleUnaryOperator end) {
        double low = -Logistic.MAX_LOGIT;
        double high = Logistic.MAX_LOGIT;
        for (int i = 0; i < HALVINGS; i++) {
            double middle = (low + high) / 2;
            if (end.applyAsDouble(middle) > middle) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return (low + high) / 2;
    }
}
