package dev.regretless.model;

import dev.regretless.measure.Contest;
import dev.regretless.predict.ChallengerSettings;

/** A learner that sees every example and serves nothing, and its comparison with the serving learner. */
public record Challenger(ChallengerSettings chosen, Pipeline pipeline, Contest contest) {}
