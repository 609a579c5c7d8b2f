package dev.regretless.model;

import dev.regretless.measure.Contest;
import dev.regretless.predict.ChallengerSettings;
import org.jspecify.annotations.Nullable;

/**
 * How a challenger compares with the serving learner.
 *
 * @param warm whether it has learned enough to be bid on, were it promoted
 */
public record ChallengerStatus(
        String name,
        ChallengerSettings chosen,
        Contest.Standing standing,
        boolean warm,
        @Nullable NamedInteractions interactions) {}
