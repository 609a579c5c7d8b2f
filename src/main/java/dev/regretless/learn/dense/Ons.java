package dev.regretless.learn.dense;

import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * Online Newton Step (Hazan, Agarwal and Kale, "Logarithmic regret algorithms for online convex optimization", 2007).
 *
 * <p>The exact form projects after every step that leaves the ball, which costs O(d³). The lazy form is LightONS (Wang,
 * Zhao and Zhou, arXiv 2512.23190), which has the same bound. Its internal iterate u is projected only when its norm
 * exceeds twice the radius. The served weights are u scaled into the ball, and while u is outside the ball, any part of
 * a step that points further out is removed.
 */
public final class Ons implements DenseMethod {
    /** When the weights are projected back into the ball. */
    public enum Projection {
        LAZY,
        EXACT
    }

    private final Ball ball;
    private final double projectionRadius;
    private final NewtonStep newton;
    private double[] u = new double[0];
    private double norm;
    private double[] g = new double[0];
    private volatile double[] w = new double[0];

    public Ons(Ball ball, Projection projection) {
        this.ball = ball;
        this.projectionRadius = projection == Projection.LAZY ? 2 * ball.radius() : ball.radius();
        double gamma = 0.5 * Math.min(1 / (ball.maxNorm() * ball.diameter()), ball.expConcavity());
        this.newton = new NewtonStep(ball, gamma, 1 / (gamma * ball.radius() * gamma * ball.radius()));
    }

    @Override
    public void grow(int d) {
        newton.grow(d);
        u = Arrays.copyOf(u, d);
        w = Arrays.copyOf(w, d);
    }

    @Override
    public double[] weights() {
        return w;
    }

    @Override
    public double update(Step step) {
        double score = score(step.x());
        g = Vectors.zeros(g, u.length);
        Vectors.addScaled(g, step.residual(score), step.x());
        if (projectionRadius > ball.radius() && norm > ball.radius()) {
            Vectors.addScaled(g, Math.max(0, -Vectors.dot(g, u)) / (norm * norm), u);
        }
        newton.take(g, step.information(), u, -1 / newton.gamma());
        norm = Vectors.norm(u);
        if (norm > projectionRadius) {
            u = newton.project(u);
            norm = Vectors.norm(u);
        }
        serve();
        return score;
    }

    private void serve() {
        double[] served = w;
        double shrink = norm > ball.radius() ? ball.radius() / norm : 1;
        for (int i = 0; i < served.length; i++) {
            served[i] = u[i] * shrink;
        }
    }

    @Override
    public OptionalDouble bound(double examples) {
        double d = u.length;
        double gamma = newton.gamma();
        double growth = StrictMath.log1p(ball.maxNorm() * ball.maxNorm() * examples / (d * newton.epsilon()));
        return OptionalDouble.of(
                d / (2 * gamma) * growth + gamma * newton.epsilon() * ball.diameter() * ball.diameter() / 8);
    }

    @Override
    public void write(StateSink out) {
        out.putDoubles(u);
        newton.inverse().write(out);
    }

    @Override
    public void read(StateReader in, int d) throws IOException {
        u = in.getDoubles(d);
        newton.inverse().read(in, d);
        norm = Vectors.norm(u);
        w = new double[d];
        serve();
    }
}
