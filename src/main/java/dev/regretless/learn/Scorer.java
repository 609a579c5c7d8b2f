package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.learn.math.Logistic;
import java.util.function.ToDoubleFunction;

/**
 * The read-only side of a {@link Learner}. Its methods change nothing and take no lock, so any thread may call them
 * while another learns. They may see an update in part.
 */
public interface Scorer {
    /**
     * The log-odds of a click, within ±{@link Logistic#MAX_LOGIT}, or NaN if the sum is not a number. No valid input
     * leads to NaN, but a damaged state can, and the caller must then replace it.
     */
    double logit(Features x);

    /** Scores rows that all hold {@code context}, from their other features. The function is for one thread. */
    default ToDoubleFunction<Features> sharing(Features context) {
        var row = new Features();
        return own -> {
            row.set(context);
            row.addAll(own);
            return logit(row);
        };
    }

    /** Each feature's share of the logit. What they leave is the offset and the base rate. */
    double[] explain(Features x);

    /**
     * How far one draw from the posterior moves the logit, for Thompson sampling. One seed is one draw of all weights.
     * Only {@code auto} and {@code bayes} have a posterior.
     */
    default double noise(Features x, long seed) {
        throw new UnsupportedOperationException();
    }
}
