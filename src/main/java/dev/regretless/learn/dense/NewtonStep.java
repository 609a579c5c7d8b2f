package dev.regretless.learn.dense;

import dev.regretless.learn.math.BallSolver;
import dev.regretless.learn.math.Covariance;
import dev.regretless.learn.math.Vectors;

/**
 * The Newton step that {@link Ons} and {@link Ftal} share. It holds the inverse of A = εI + Σggᵀ, and the constant γ.
 *
 * <p>The practical step has γ = 1. When clicks are rare, each example carries less information, so the prior must be
 * weaker. Each example is therefore counted 1/ρ times, where ρ = √(4p(1 − p)) at the base rate p. That acts like
 * replacing ε by ρε, but needs no new inverse when the base rate changes.
 */
final class NewtonStep {
    static final double PRACTICAL_EPSILON = 30;

    private final Covariance inverse = Covariance.batched();
    private final Ball ball;
    private final double gamma;
    private final double epsilon;
    private double[] q = new double[0];

    NewtonStep(Ball ball, double theoryGamma, double theoryEpsilon) {
        this.ball = ball;
        this.gamma = ball.theory() ? theoryGamma : 1;
        this.epsilon = ball.theory() ? theoryEpsilon : PRACTICAL_EPSILON;
    }

    double gamma() {
        return gamma;
    }

    double epsilon() {
        return epsilon;
    }

    Covariance inverse() {
        return inverse;
    }

    void grow(int d) {
        inverse.grow(d, i -> 1 / epsilon);
    }

    /** Adds ggᵀ to A, and then moves {@code point} by {@code times}·A⁻¹g. */
    void take(double[] g, double information, double[] point, double times) {
        double rho = ball.theory() ? 1 : Math.sqrt(information);
        q = q.length == g.length ? q : new double[g.length];
        inverse.times(g, q);
        double k = 1 / (rho + Math.max(0, Vectors.dot(g, q)));
        Vectors.addScaled(point, times * k, q);
        inverse.subtract(k, q);
    }

    double[] project(double[] point) {
        return BallSolver.project(point, inverse, ball.radius());
    }
}
