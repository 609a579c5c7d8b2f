package dev.regretless.learn.dense;

import dev.regretless.learn.math.Covariance;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * AIOLI (Jézéquel, Gaillard and Rudi, "Efficient improper learning for online logistic regression", COLT 2020). Its
 * regret is polynomial in B and logarithmic in T. It is an improper learner: it chooses its weights after it has seen
 * x, which shrinks the logit towards 0 in directions where it has little data.
 *
 * <p>The quadratic terms follow the paper's equation 5, including the factor ½ that the paper's pseudocode omits.
 */
public final class Aioli implements DenseMethod {
    private static final int MAX_ROUNDS = 100;

    private final Ball ball;
    private final double lambda;
    private final Covariance covariance = Covariance.shared();
    private volatile double[] mean = new double[0];

    public Aioli(Ball ball, double lambda) {
        this.ball = ball;
        this.lambda = lambda;
    }

    @Override
    public void grow(int d) {
        covariance.grow(d, i -> 1 / (2 * lambda));
        mean = Arrays.copyOf(mean, d);
    }

    @Override
    public double[] weights() {
        return mean;
    }

    @Override
    public double score(double[] w, double[] x) {
        return solve(Vectors.dot(w, x), variance(x, new double[x.length]));
    }

    @Override
    public double update(Step step) {
        double[] q = new double[step.x().length];
        double v = variance(step.x(), q);
        double m = Vectors.dot(mean, step.x());
        double z = solve(m, v);
        double p = Logistic.sigmoid(z + step.offset());
        double h = step.weight() * p * (1 - p) / (1 + ball.maxLogit());
        double c = 1 + h * v;
        Vectors.addScaled(mean, -(step.residual(z) + h * (m - z)) / c, q);
        covariance.subtract(h / c, q);
        return z;
    }

    /** Returns v = xᵀSx, and sets q = Sx. */
    private double variance(double[] x, double[] q) {
        int known = covariance.size();
        covariance.times(x, q);
        for (int i = known; i < x.length; i++) {
            q[i] = x[i] * (1 / (2 * lambda));
        }
        return Math.max(0, Vectors.dot(x, q));
    }

    /** Solves z + v·tanh(z/2) = m. The left side is concave for z ≥ 0, so Newton's method converges from below. */
    private static double solve(double m, double v) {
        double target = Math.abs(m);
        double z = Math.max(target / (1 + v / 2), target - v);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            double t = StrictMath.tanh(z / 2);
            double next = z + (target - z - v * t) / (1 + v * (1 - t * t) / 2);
            if (!(next > z)) {
                break;
            }
            z = next;
        }
        return Math.copySign(z, m);
    }

    @Override
    public OptionalDouble bound(double examples) {
        double scale = mean.length * (1 + ball.maxLogit());
        double growth = StrictMath.log1p(examples * ball.maxNorm() * ball.maxNorm() / (8 * scale * lambda));
        return OptionalDouble.of(lambda * ball.radius() * ball.radius() + scale * growth);
    }

    @Override
    public void write(StateSink out) {
        out.putDoubles(mean);
        covariance.write(out);
    }

    @Override
    public void read(StateReader in, int d) throws IOException {
        mean = in.getDoubles(d);
        covariance.read(in, d);
    }
}
