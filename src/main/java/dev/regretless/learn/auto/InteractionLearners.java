package dev.regretless.learn.auto;

/** The parts of {@link Auto} that {@code "interactions": false} leaves out. */
record InteractionLearners(FoundCrosses crosses, Factors factors) {}
