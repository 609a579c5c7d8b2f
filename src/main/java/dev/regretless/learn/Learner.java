package dev.regretless.learn;

import dev.regretless.feature.FeatureTable;
import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/**
 * An online logistic learner. One thread at a time calls {@link #learn}, {@link #write} and {@link #read}. Any number
 * may call {@link #logit}, {@link #explain} and {@link #noise} meanwhile: those change nothing and take no lock, and
 * may see an update in part, but always give finite numbers.
 */
public interface Learner {
    /** The log-odds of a click, within ±{@link Logistic#MAX_LOGIT}. */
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

    /** Learns one example, and returns exactly what {@link #logit} would have returned just before. */
    double learn(Features x, boolean click, double weight);

    /** Each feature's share of the logit. What they leave is the offset and the base rate. */
    double[] explain(Features x);

    /** The input that the last {@link #learn} of {@code x} really worked on. Regret is measured over it. */
    default Features seen(Features x) {
        return x;
    }

    /**
     * How far one draw from the posterior moves the logit, for Thompson sampling. One seed is one draw of all weights.
     * Only learners whose {@link LearnerType#explores} is true have a posterior.
     */
    default double noise(Features x, long seed) {
        throw new UnsupportedOperationException();
    }

    /** The radius B, if {@link #seen} is dense: its keys are then the coordinates 0 to d − 1. */
    default OptionalDouble denseRadius() {
        return OptionalDouble.empty();
    }

    /** A theorem's bound on the regret so far, if its conditions have held throughout. */
    default OptionalDouble bound() {
        return OptionalDouble.empty();
    }

    FeatureTable table();

    void write(StateSink out);

    /** Loads what {@link #write} wrote into a new learner with the same settings. */
    void read(StateReader in) throws IOException;
}
