package dev.regretless.model;

import dev.regretless.measure.PairedDifference;
import dev.regretless.state.FormatLevel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a challenger compares with the serving learner.
 *
 * @param difference its mean log loss less the serving learner's, on the examples that both have seen
 * @param defaults the level at which it was added, whose defaults it keeps
 */
public record ChallengerStatus(
        String name,
        Map<String, Object> settings,
        FormatLevel defaults,
        long examples,
        PairedDifference.@Nullable Interval difference,
        @Nullable NamedInteractions interactions) {
    /** {@code better} or {@code worse} once the interval leaves 0 out, and {@code undecided} until then. */
    public String verdict() {
        if (difference == null || (difference.lower() <= 0 && difference.upper() >= 0)) {
            return "undecided";
        }
        return difference.upper() < 0 ? "better" : "worse";
    }
}
