package dev.regretless.cli.replay;

import org.jspecify.annotations.Nullable;

/** How a predictor did on some rows. {@link Summary} describes the members. */
public record Figures(
        long examples,
        long clicks,
        @Nullable Double logLoss,
        @Nullable Double normalizedEntropy,
        @Nullable Double auc,
        @Nullable Double calibration) {}
