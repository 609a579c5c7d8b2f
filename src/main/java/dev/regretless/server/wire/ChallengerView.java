package dev.regretless.server.wire;

import dev.regretless.measure.PairedDifference;
import dev.regretless.model.ChallengerStatus;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a challenger compares with the serving learner.
 *
 * @param verdict {@code better}, {@code worse} or {@code undecided}
 */
public record ChallengerView(
        String name,
        Map<String, Object> settings,
        long examples,
        @Nullable Difference difference,
        String verdict,
        @Nullable InteractionsView interactions) {
    /** The challenger's mean log loss minus the serving learner's, with its confidence interval. */
    public record Difference(double mean, double lower, double upper) {}

    public static ChallengerView of(ChallengerStatus challenger) {
        PairedDifference.Interval interval = challenger.difference();
        return new ChallengerView(
                challenger.name(),
                challenger.settings(),
                challenger.examples(),
                interval == null ? null : new Difference(interval.mean(), interval.lower(), interval.upper()),
                challenger.verdict(),
                InteractionsView.of(challenger.interactions()));
    }
}
