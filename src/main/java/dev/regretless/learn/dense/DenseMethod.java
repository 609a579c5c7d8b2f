package dev.regretless.learn.dense;

import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.OptionalDouble;

/** An update rule for a weight vector of a few hundred coordinates at most. {@link DenseLearner} gives it its input. */
public interface DenseMethod {
    /**
     * One example.
     *
     * @param information the base rate's 4p(1 − p), or 1 where there is no base rate
     */
    record Step(double[] x, double offset, boolean click, double weight, double information) {
        /** The weighted residual at a score, so that g = residual·x. */
        double residual(double score) {
            return weight * Logistic.residual(score + offset, click);
        }
    }

    /** Adds coordinates, as if they had been there, unused, from the start. */
    void grow(int d);

    /** The weights that are served. Any thread may read them. */
    double[] weights();

    /** The logit less its offset. Any thread may ask, and x may have coordinates that are not here yet. */
    default double score(double[] x) {
        return score(weights(), x);
    }

    /** The same with weights that the caller has read already. */
    default double score(double[] w, double[] x) {
        return Vectors.dot(w, x);
    }

    /** Learns, and returns the {@link #score} from just before. */
    double update(Step step);

    /** The theorem's bound after T examples, given its step, unit weights and no offset. */
    OptionalDouble bound(double examples);

    void write(StateSink out);

    void read(StateReader in, int d) throws IOException;
}
