package dev.regretless.learn.dense;

import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * Follow the Approximate Leader (Hazan, Agarwal and Kale, 2007): w = Π_A(A⁺b), with A = Σggᵀ and b = Σg(g·w − 1/γ).
 *
 * <p>The leader A⁺b is maintained by recursive least squares. A tiny ridge ε replaces the pseudo-inverse: b lies in the
 * range of A, so (A + εI)⁻¹b tends to A⁺b. The ridge adds γεB²/2 to the regret bound.
 */
public final class Ftal implements DenseMethod {
    private static final double RELATIVE_EPSILON = 1e-6;

    private final Ball ball;
    private final NewtonStep newton;
    private double[] leader = new double[0];
    private volatile double[] w = new double[0];

    public Ftal(Ball ball) {
        this.ball = ball;
        double gamma = 0.5 * Math.min(1 / (4 * ball.maxNorm() * ball.diameter()), ball.expConcavity());
        this.newton = new NewtonStep(ball, gamma, RELATIVE_EPSILON * ball.maxNorm() * ball.maxNorm());
    }

    @Override
    public void grow(int d) {
        newton.grow(d);
        leader = Arrays.copyOf(leader, d);
        w = Arrays.copyOf(w, d);
    }

    @Override
    public double[] weights() {
        return w;
    }

    @Override
    public double update(Step step) {
        double score = score(step.x());
        double[] g = step.x().clone();
        Vectors.scale(g, step.residual(score));
        double target = Vectors.dot(g, w) - 1 / newton.gamma();
        newton.take(g, step.information(), leader, target - Vectors.dot(g, leader));
        w = newton.project(leader.clone());
        return score;
    }

    @Override
    public OptionalDouble bound(double examples) {
        double scale = 1 / ball.expConcavity() + ball.maxNorm() * ball.diameter();
        double ridge = newton.gamma() * newton.epsilon() * ball.radius() * ball.radius() / 2;
        return OptionalDouble.of(64 * scale * leader.length * (StrictMath.log(examples) + 1) + ridge);
    }

    @Override
    public void write(StateSink out) {
        out.putDoubles(leader);
        out.putDoubles(w);
        newton.inverse().write(out);
    }

    @Override
    public void read(StateReader in, int d) throws IOException {
        leader = in.getDoubles(d);
        w = in.getDoubles(d);
        newton.inverse().read(in, d);
    }
}
