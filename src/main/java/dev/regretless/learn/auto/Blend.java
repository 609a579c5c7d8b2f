package dev.regretless.learn.auto;

import dev.regretless.learn.math.Covariance;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * Logistic regression on a few dense inputs by an extended Kalman filter, that is, Newton steps with a Gaussian prior.
 * It learns how far to trust the outputs of other learners.
 *
 * <p>A step costs O(d²). Once there is enough evidence the weights move slowly, so gradients are summed over a
 * mini-batch. The Hessian of the whole mini-batch is approximated from one of its inputs, drawn in proportion to its
 * curvature.
 */
final class Blend {
    private static final double INFORMATION_PER_BATCH_EXAMPLE = 125;
    private static final double INPUTS_PER_BATCH_EXAMPLE = 3;
    private static final double UNBATCHED_STEPS = 8000;

    /** After this much information the drift is halved. */
    private static final double YOUTH = 500;

    private static final double LEAST_DRIFT = 0.02;

    /**
     * Weighted rows are few and noisy for the information that they claim, so they bring only this share of the drift.
     */
    private static final double HEAVY_DRIFT = 0.12;

    /** From this dispersion on, a stream has weighted rows. */
    private static final double NOISY = 1.5;

    /** No step is longer than this, in prior standard deviations. */
    private static final double MAX_STEP = 1;

    /** From this sum of curvature and gradient, a step is implicit. That costs d², and lighter ones do well without. */
    private static final double HEAVY = 8;

    private final double[] priorVariances;

    private final double drift;
    private final double damping;
    private final int maxBatch;
    private final Covariance covariance = Covariance.batched();
    private final double[] weights;
    private double[] gradient = new double[0];
    private double[] drawn = new double[0];
    private double curvature;
    private double ageing;

    /** The mini-batch's {@link #ageing}, with that of weighted rows discounted. It sets how far the variances drift. */
    private double drifting;

    private double batched;
    private double information;
    private long steps;

    Blend(Constants constants, double[] firstWeights, double[] priorVariances, int maxBatch) {
        this.weights = Arrays.copyOf(firstWeights, priorVariances.length);

        this.priorVariances = priorVariances;

        this.drift = constants.of(Constant.BLEND_DRIFT);
        this.damping = constants.of(Constant.BLEND_DAMPING);
        this.maxBatch = maxBatch;
    }

    /** Returns the weights, which any thread may read. Those of inputs that have not been seen are 0. */
    double[] weights() {
        return weights;
    }

    /** Adds a step's inputs and the logit that they gave, and returns whether it completed a mini-batch. */
    boolean update(double[] x, LearningStep step, double logit) {
        // Weighted examples are noisier than their weights say, and the blend would take that noise for evidence.
        Labels labels = step.labels().times(1 / step.dispersion());
        Derivatives d = labels.at(logit);
        if (x.length > gradient.length) {
            covariance.grow(x.length, input -> priorVariances[input]);
            gradient = Arrays.copyOf(gradient, x.length);
            drawn = Arrays.copyOf(drawn, x.length);
        }
        Derivatives own = d.curvature() + Math.abs(d.gradient()) > HEAVY ? implicit(x, labels, logit) : d;
        Vectors.addScaled(gradient, own.gradient(), x);
        curvature += own.curvature();
        if (step.otherUniform() * curvature <= own.curvature()) {
            System.arraycopy(x, 0, drawn, 0, x.length);
        }
        steps += Math.round(step.standsFor());
        ageing += d.ageing();
        boolean weighted = step.labels().weight() > step.standsFor() || step.dispersion() > NOISY;
        drifting += d.ageing() * (weighted ? HEAVY_DRIFT : 1);
        batched += Math.max(step.standsFor(), Math.max(4 * d.curvature(), Math.abs(d.gradient())));
        if (batched < batchSize(x.length)) {
            return false;
        }
        double[] q = new double[x.length];
        double[] move = new double[x.length];
        covariance.times(drawn, q, gradient, move);
        double v = Math.max(0, Vectors.dot(drawn, q));
        double k = curvature / (1 + curvature * v);
        Vectors.addScaled(move, -k * Vectors.dot(q, gradient), q);
        covariance.subtract(k, q);
        move(move, v);
        return true;
    }

    /** Returns derivatives from which a Newton step ends where the implicit step for heavy labels does. */
    private Derivatives implicit(double[] x, Labels labels, double logit) {
        double[] q = new double[x.length];
        covariance.times(x, q);
        double v = Math.max(0, Vectors.dot(x, q));
        Derivatives there = labels.forStep(logit, v);
        return new Derivatives(there.gradient() * (1 + there.curvature() * v), there.curvature());
    }

    /** Where clicks are rare, information comes too slowly to bound the cost, so a wide blend also goes by its age. */
    private double batchSize(int inputs) {
        double age = (double) steps / UNBATCHED_STEPS;
        double affordable = Math.min(inputs / INPUTS_PER_BATCH_EXAMPLE, age * age);
        return Math.min(maxBatch, Math.max(affordable, information / INFORMATION_PER_BATCH_EXAMPLE));
    }

    private void move(double[] step, double logitVariance) {
        // The best weights move while the other learners are young. Later, drift would only follow noise.
        double share = drift * drifting * Math.max(LEAST_DRIFT, YOUTH / (YOUTH + information));
        double length = 0;
        for (int i = 0; i < step.length; i++) {
            length += step[i] * step[i] / priorVariances[i];
            covariance.loosen(i, share, priorVariances[i]);
        }
        // When the logit's variance is large, the curvature at the mean is a poor guide, and a full step would
        // overshoot.
        Vectors.addScaled(weights, -Math.min(1 / (1 + damping * logitVariance), MAX_STEP / Math.sqrt(length)), step);
        information += ageing;
        Arrays.fill(gradient, 0);
        curvature = 0;
        ageing = 0;
        drifting = 0;
        batched = 0;
    }

    /** Moves each variance a share of the way back to its prior, so that the weights adapt quickly after a change. */
    void inflateVariances(double share) {
        for (int i = 0; i < gradient.length; i++) {
            covariance.loosen(i, share, priorVariances[i]);
        }
        information = 0;
    }

    /** Starts an input's weight again from 0 and its prior, for when the input has got another meaning. */
    void reset(int input) {
        weights[input] = 0;
        if (input < gradient.length) {
            gradient[input] = 0;
            drawn[input] = 0;
            covariance.reset(input, priorVariances[input]);
        }
    }

    long bytes() {
        return (long) Double.BYTES * gradient.length * gradient.length;
    }

    void write(StateSink out) {
        out.putLong(gradient.length);
        out.putDoubles(gradient);
        out.putDoubles(drawn);
        writeWeights(out);
        out.putDoubles(new double[] {curvature, ageing, drifting, batched, information});
        out.putLong(steps);
        covariance.write(out);
    }

    void read(StateReader in, int maxInputs) throws IOException {
        gradient = in.getDoubles(in.getCount(maxInputs));
        drawn = in.getDoubles(gradient.length);
        readWeights(in);
        curvature = in.getSum();
        ageing = in.getSum();
        drifting = in.getSum();
        batched = in.getSum();
        information = in.getSum();
        steps = in.getTotal();
        covariance.read(in, gradient.length);
    }

    void writeWeights(StateSink out) {
        out.putDoubles(weights);
    }

    void readWeights(StateReader in) throws IOException {
        System.arraycopy(in.getDoubles(weights.length), 0, weights, 0, weights.length);
    }
}
