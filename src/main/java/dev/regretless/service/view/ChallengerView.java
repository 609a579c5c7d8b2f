package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.measure.Contest;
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
        @Nullable AfterWarmUp afterWarmUp,
        String verdict,
        boolean warm,
        long refusedRows,
        @Nullable InteractionsView interactions) {
    /** The challenger's mean log loss minus the serving learner's, with its confidence interval. */
    public record Difference(double mean, double lower, double upper) {
        public static @Nullable Difference of(Contest.Standing standing) {
            PairedDifference.Interval whole = standing.difference();
            return whole == null ? null : new Difference(whole.mean(), whole.lower(), whole.upper());
        }
    }

    /** The same on the later examples alone. */
    public record AfterWarmUp(long examples, double mean, double lower, double upper) {
        public static @Nullable AfterWarmUp of(Contest.Standing standing) {
            PairedDifference.Interval later = standing.afterWarmUp();
            return later == null
                    ? null
                    : new AfterWarmUp(standing.laterExamples(), later.mean(), later.lower(), later.upper());
        }
    }

    public static ChallengerView of(ChallengerStatus challenger) {
        Contest.Standing standing = challenger.standing();
        return new ChallengerView(
                challenger.name(),
                challenger.chosen().document(),
                standing.examples(),
                Difference.of(standing),
                AfterWarmUp.of(standing),
                Options.spelling(standing.verdict()),
                challenger.warm(),
                challenger.refusedRows(),
                InteractionsView.of(challenger.interactions()));
    }
}
