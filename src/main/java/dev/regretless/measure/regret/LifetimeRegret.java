package dev.regretless.measure.regret;

import dev.regretless.feature.Features;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Computes lower and upper bounds on a dense learner's regret since the start, from two {@link Quadratic}s in O(d²)
 * memory.
 *
 * <p>Expand the loss around the logit z that the learner predicted. The quadratic with curvature h = tanh(z/2)/(2z) is
 * an upper bound on the loss at every logit (Jaakkola and Jordan 2000). The quadratic with h = p(1 − p)/(1 + C) is a
 * lower bound at every logit within ±C (Jézéquel, Gaillard and Rudi 2020). Weights in the ball give logits within C =
 * |offset| + B‖x‖. Both bounds hold for every z, so an offset only moves the point of expansion.
 */
final class LifetimeRegret {
    private static final int MAX_DIMENSION = 512;
    private static final double SLACK = 1e-9;

    private final double radius;
    private Quadratic below = new Quadratic();
    private Quadratic above = new Quadratic();
    private double[] x = new double[0];

    LifetimeRegret(double radius) {
        this.radius = radius;
    }

    void add(Features seen, double z, double p, boolean click, double weight) {
        if (x.length != seen.size()) {
            x = new double[seen.size()];
        }
        seen.copyValuesTo(x, 0);
        double score = z - seen.offset();
        double residual = weight * (click ? p - 1 : p);
        double reach = Math.abs(seen.offset()) + radius * Vectors.norm(x);
        below.add(x, score, residual, weight * p * (1 - p) / (1 + reach));
        // tanh(z/2) = 2p − 1, and the curvature tends to its greatest value, ¼, at 0.
        above.add(x, score, residual, weight * (Math.abs(z) < 1e-3 ? 0.25 : (p - 0.5) / z));
    }

    LifetimeRegret copy() {
        var copy = new LifetimeRegret(radius);
        copy.below = below.copy();
        copy.above = above.copy();
        return copy;
    }

    /** Returns the bounds. No comparator has a negative loss, so the learner's own loss is an upper bound too. */
    Regret.Lifetime solve(double ownLoss) {
        double slack = SLACK * ownLoss;
        double upper = Math.min(ownLoss, -below.minimum(radius).lower());
        return new Regret.Lifetime(radius, -above.minimum(radius).upper() - slack, upper + slack);
    }

    void write(StateSink out) {
        below.write(out);
        above.write(out);
    }

    void read(StateReader in) throws IOException {
        below.read(in, MAX_DIMENSION);
        above.read(in, MAX_DIMENSION);
    }
}
