package dev.regretless.learn.auto;

import dev.regretless.learn.math.Covariance;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * The top of {@link Auto}: an extended Kalman filter, which is a Newton step with a prior, over what the sparse
 * learners say and four inputs for each field.
 *
 * <p>A step costs d². Once there is some evidence the weights move slowly, so gradients are summed over a stride of up
 * to 32 examples, and the stride's last input stands in for the curvature of all of them.
 */
final class Blend {
    private static final double DRIFT = 1e-6;
    private static final double DOUBT = 0.3;
    private static final double DAMPING = 0.8;
    /** The inputs: four logits, and then four for each field. */
    static final int SLOW = 0;

    static final int FAST = 1;
    static final int NARROW = 2;
    static final int WIDE = 3;
    static final int LOG_ODDS = 0;
    static final int WIDE_SHARE = 1;
    static final int LEVEL = 2;
    static final int PRESENCE = 3;

    private static final int GROUP = 4;
    private static final int MAX_STRIDE = 32;
    private static final double INFORMATION_PER_STRIDE = 500;

    /** No step is longer than this, in prior standard deviations. */
    private static final double MAX_STEP = 1;

    private final double[] logitVariances = {0.15, 0.15, 0.6, 0.3};
    private final double[] fieldVariances = {0.04, 0.03, 0.003, 0.005};
    private final Covariance covariance = Covariance.batched();
    /** They start as a mix of the slow descent and the narrow filter. */
    private double[] weights = Arrays.copyOf(new double[] {0.25, 0, 0.4, 0.025}, start(Auto.MAX_FIELDS));

    private double[] gradient = new double[0];
    private double curvature;
    private double information;
    private long waiting;

    /** Where a field's inputs begin, and so how many inputs there are with that many fields. */
    static int start(int field) {
        return GROUP * (field + 1);
    }

    /** Any thread may read them. Those of fields that have not been met are 0. */
    double[] weights() {
        return weights;
    }

    /** Takes an example's weighted residual and curvature, and returns whether it ended a stride. */
    boolean update(double[] x, double residual, double exampleCurvature) {
        if (x.length > gradient.length) {
            covariance.grow(x.length, this::priorVariance);
            gradient = Arrays.copyOf(gradient, x.length);
        }
        Vectors.addScaled(gradient, residual, x);
        curvature += exampleCurvature;
        if ((double) ++waiting < Math.min(MAX_STRIDE, information / INFORMATION_PER_STRIDE)) {
            return false;
        }
        double[] q = new double[x.length];
        double[] step = new double[x.length];
        covariance.times(x, q, gradient, step);
        double v = Math.max(0, Vectors.dot(x, q));
        double k = curvature / (1 + curvature * v);
        Vectors.addScaled(step, -k * Vectors.dot(q, gradient), q);
        covariance.subtract(k, q);
        double length = 0;
        for (int i = 0; i < x.length; i++) {
            length += step[i] * step[i] / priorVariance(i);
            covariance.loosen(i, DRIFT * (double) waiting, priorVariance(i));
        }
        // While the logit is this uncertain, the curvature at its mean says little, and a full step would overshoot.
        Vectors.addScaled(weights, -Math.min(1 / (1 + DAMPING * v), MAX_STEP / Math.sqrt(length)), step);
        information += 4 * curvature;
        Arrays.fill(gradient, 0);
        curvature = 0;
        waiting = 0;
        return true;
    }

    /** Forgets some of its certainty, for when the stream has changed. */
    void doubt() {
        for (int i = 0; i < gradient.length; i++) {
            covariance.loosen(i, DOUBT, priorVariance(i));
        }
        information = 0;
    }

    private double priorVariance(int input) {
        return input < GROUP ? logitVariances[input] : fieldVariances[input % GROUP];
    }

    void write(StateSink out) {
        out.putLong(gradient.length);
        out.putDoubles(gradient);
        out.putDoubles(weights);
        out.putDouble(curvature);
        out.putDouble(information);
        out.putLong(waiting);
        covariance.write(out);
    }

    void read(StateReader in, int fields) throws IOException {
        gradient = in.getDoubles(in.getCount(start(fields)));
        weights = in.getDoubles(weights.length);
        curvature = in.getDouble();
        information = in.getDouble();
        waiting = in.getCount(MAX_STRIDE);
        covariance.read(in, gradient.length);
    }
}
