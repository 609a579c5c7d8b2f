package dev.regretless.learn;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * Online Newton Step (Hazan, Agarwal and Kale, "Logarithmic regret algorithms for online convex optimization", 2007).
 *
 * <p>The exact form projects after every step that leaves the ball, at d³ each. The lazy form is LightONS (Wang, Zhao
 * and Zhou, arXiv 2512.23190), with the same bound: an inner point u may stray to twice the radius, the weights are u
 * scaled into the ball, and a gradient that would push u further out loses its outward part.
 */
final class Ons implements DenseMethod {
    enum Projection {
        LAZY,
        EXACT
    }

    private final Ball ball;
    private final double strayRadius;
    private final NewtonStep newton;
    private double[] u = new double[0];
    private volatile double[] w = new double[0];

    Ons(Ball ball, Projection projection) {
        this.ball = ball;
        this.strayRadius = projection == Projection.LAZY ? 2 * ball.radius() : ball.radius();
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
        double[] g = step.x().clone();
        Vectors.scale(g, step.residual(score));
        double outward = -Vectors.dot(g, u);
        if (strayRadius > ball.radius() && outward > 0 && Vectors.norm(u) > ball.radius()) {
            Vectors.addScaled(g, outward / Vectors.dot(u, u), u);
        }
        newton.take(g, step.information(), u, -1 / newton.gamma());
        if (Vectors.norm(u) > strayRadius) {
            u = newton.project(u);
        }
        publish();
        return score;
    }

    private void publish() {
        double[] served = u.clone();
        Vectors.clip(served, ball.radius());
        w = served;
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
        publish();
    }
}
