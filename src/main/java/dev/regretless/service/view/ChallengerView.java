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
 * @param difference the challenger's mean log loss minus the serving learner's
 * @param verdict {@code better}, {@code worse} or {@code undecided}
 */
public record ChallengerView(
        String name,
        Map<String, Object> settings,
        long examples,
        PairedDifference.@Nullable Interval difference,
        @Nullable AfterWarmUp afterWarmUp,
        String verdict,
        boolean warm,
        long refusedRows,
        @Nullable InteractionsView interactions) {

    /** The difference on the later examples alone. */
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
                standing.difference(),
                AfterWarmUp.of(standing),
                Options.spelling(standing.verdict()),
                challenger.warm(),
                challenger.refusedRows(),
                InteractionsView.of(challenger.interactions()));
    }
}
