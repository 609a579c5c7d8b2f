package dev.regretless.learn.dense;

import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * Projected online gradient descent (Zinkevich, ICML 2003). The theoretical step size is D/(R√t). The practical one
 * adapts to the observed gradients: it is a constant divided by √Σ‖g‖².
 */
public final class Ogd implements DenseMethod {
    private static final double PRACTICAL_STEP = 0.7;

    private final Ball ball;
    private volatile double[] w = new double[0];
    /** The number under the step size's square root: t for the theoretical step, and Σ‖g‖² for the practical one. */
    private double elapsed;

    public Ogd(Ball ball) {
        this.ball = ball;
    }

    @Override
    public void grow(int d) {
        w = Arrays.copyOf(w, d);
    }

    @Override
    public double[] weights() {
        return w;
    }

    @Override
    public double update(Step step) {
        double score = score(step.x());
        double r = step.residual(score);
        elapsed += ball.theory() ? 1 : r * r * Vectors.dot(step.x(), step.x());
        if (elapsed > 0) {
            double size = ball.theory() ? ball.diameter() / ball.maxNorm() : PRACTICAL_STEP;
            double[] next = w.clone();
            Vectors.addScaled(next, -r * size / Math.sqrt(elapsed), step.x());
            Vectors.clip(next, ball.radius());
            w = next;
        }
        return score;
    }

    @Override
    public OptionalDouble bound(double examples) {
        return OptionalDouble.of(1.5 * ball.maxNorm() * ball.diameter() * Math.sqrt(examples));
    }

    @Override
    public void write(StateSink out) {
        out.putDoubles(w);
        out.putDouble(elapsed);
    }

    @Override
    public void read(StateReader in, int d) throws IOException {
        w = in.getDoubles(d);
        elapsed = in.getDouble();
    }
}
