package dev.regretless.learn.auto.revision1;

import dev.regretless.learn.math.Covariance;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * The stacking layer of {@link AutoRevision1}. It is an extended Kalman filter, that is, a Newton step with a Gaussian
 * prior. Its inputs are the logits of four base learners and four more inputs for each field.
 *
 * <p>A step costs O(d²). Once there is enough evidence the weights move slowly, so gradients are summed over a
 * mini-batch of up to 32 examples. The Hessian of the whole mini-batch is approximated from its last input.
 */
final class Blend {
    private static final double DRIFT = 1e-6;
    private static final double VARIANCE_RESET_SHARE = 0.3;
    private static final double DAMPING = 0.8;
    /**
     * The indices of the inputs. The first four are logits, and the next four are offsets within each field's group.
     */
    static final int SLOW = 0;

    static final int FAST = 1;
    static final int NARROW = 2;
    static final int WIDE = 3;
    static final int LOG_ODDS = 0;
    static final int WIDE_SHARE = 1;
    static final int LEVEL = 2;
    static final int PRESENCE = 3;

    private static final int GROUP = 4;
    private static final int MAX_BATCH = 32;
    private static final double INFORMATION_PER_BATCH_EXAMPLE = 500;

    /** No step is longer than this, in prior standard deviations. */
    private static final double MAX_STEP = 1;

    private final double[] logitVariances = {0.15, 0.15, 0.6, 0.3};
    private final double[] fieldVariances = {0.04, 0.03, 0.003, 0.005};
    private final Covariance covariance = Covariance.batched();
    /** The initial weights mostly mix the slow gradient descent and the narrow filter. */
    private double[] weights = Arrays.copyOf(new double[] {0.25, 0, 0.4, 0.025}, start(AutoRevision1.MAX_FIELDS));

    private double[] gradient = new double[0];
    private double curvature;
    private double information;
    private long batched;

    /** Returns the index of a field's first input, which is also the number of inputs with that many fields. */
    static int start(int field) {
        return GROUP * (field + 1);
    }

    /** Returns the weights, which any thread may read. Those of fields that have not been seen are 0. */
    double[] weights() {
        return weights;
    }

    /** Adds an example's weighted residual and curvature, and returns whether it completed a mini-batch. */
    boolean update(double[] x, double residual, double exampleCurvature) {
        if (x.length > gradient.length) {
            covariance.grow(x.length, this::priorVariance);
            gradient = Arrays.copyOf(gradient, x.length);
        }
        Vectors.addScaled(gradient, residual, x);
        curvature += exampleCurvature;
        if ((double) ++batched < Math.min(MAX_BATCH, information / INFORMATION_PER_BATCH_EXAMPLE)) {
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
            covariance.loosen(i, DRIFT * (double) batched, priorVariance(i));
        }
        // The step is damped by the logit's variance v. When v is large, the curvature at the mean is a poor guide, and
        // a full Newton step would overshoot.
        Vectors.addScaled(weights, -Math.min(1 / (1 + DAMPING * v), MAX_STEP / Math.sqrt(length)), step);
        information += 4 * curvature;
        Arrays.fill(gradient, 0);
        curvature = 0;
        batched = 0;
        return true;
    }

    /** Moves each variance part of the way back to its prior, so that the weights adapt quickly after a change. */
    void inflateVariances() {
        for (int i = 0; i < gradient.length; i++) {
            covariance.loosen(i, VARIANCE_RESET_SHARE, priorVariance(i));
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
        out.putLong(batched);
        covariance.write(out);
    }

    void read(StateReader in, int fields) throws IOException {
        gradient = in.getDoubles(in.getCount(start(fields)));
        weights = in.getDoubles(weights.length);
        curvature = in.getDouble();
        information = in.getDouble();
        batched = in.getCount(MAX_BATCH);
        covariance.read(in, gradient.length);
    }
}
