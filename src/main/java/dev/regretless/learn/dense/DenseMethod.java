package dev.regretless.learn.dense;

import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.OptionalDouble;

/** An update rule for a weight vector of at most a few hundred coordinates. {@link DenseLearner} builds its input. */
public interface DenseMethod {
    /**
     * One example.
     *
     * @param information the base rate's 4p(1 − p), or 1 where there is no base rate
     */
    record Step(double[] x, double offset, boolean click, double weight, double information) {
        /** Returns the weighted residual at a score. The gradient is g = residual·x. */
        double residual(double score) {
            return weight * Logistic.residual(score + offset, click);
        }
    }

    /** Grows to d coordinates. The new ones behave as if their inputs had been 0 from the start. */
    void grow(int d);

    /** The weights that are served. Any thread may read them. */
    double[] weights();

    /** Returns the logit minus its offset. Any thread may call it, and x may be longer than the weights. */
    default double score(double[] x) {
        return score(weights(), x);
    }

    /** Like {@link #score(double[])}, with weights that the caller has already read. */
    default double score(double[] w, double[] x) {
        return Vectors.dot(w, x);
    }

    /** Learns one example, and returns the {@link #score} that it had before the update. */
    double update(Step step);

    /** Returns the regret bound after T examples. It assumes the theoretical step, unit weights and no offset. */
    OptionalDouble bound(double examples);

    void write(StateSink out);

    void read(StateReader in, int d) throws IOException;
}
