package dev.regretless.learn.auto;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** The evidence so far that a pair of fields would pay. */
interface Trial {
    double LEAST_SIGNIFICANCE = 5;

    /** A pair must save about 0.07% of the log loss, or it is not worth its time and memory. */
    double LEAST_RATE = 0.002;

    /** The coordinate of one field. */
    int first();

    int second();

    /** Returns the gain in standard deviations. */
    double significance();

    /** Returns the gain for each unit of information, as {@link Gain#rate} does. */
    double rate();

    /** Returns the trial that gains most, among those whose gain is beyond doubt. */
    static <T extends Trial> Optional<T> best(Collection<T> trials) {
        return trials.stream()
                .filter(trial -> trial.significance() > LEAST_SIGNIFICANCE && trial.rate() > LEAST_RATE)
                .max(Comparator.comparingDouble(Trial::rate));
    }
}
