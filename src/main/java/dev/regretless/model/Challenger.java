package dev.regretless.model;

import dev.regretless.measure.Contest;
import dev.regretless.predict.ChallengerSettings;

/** A learner that sees every example, and the comparison of its loss with that of the serving learner. */
public record Challenger(ChallengerSettings chosen, Pipeline pipeline, Contest contest) {}
