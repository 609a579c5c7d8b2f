package dev.regretless.learn.auto;

import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;

/**
 * The learning rates and priors of the base learners. They follow two statistics of the stream. One is the mean number
 * of features in a row, since all of a row's features correct the same error. The other is the base rate's 4p(1 − p),
 * which is small when clicks are rare.
 *
 * @param priorCount the strength of a category's prior, in examples of the rarer label
 * @param testMemory the memory of each feature's drift test, in Fisher information
 * @param testThreshold the square of the standard deviations at which that test finds a change
 */
record Rates(
        double gradientRate,
        double gradientDamping,
        double narrowPrecision,
        double magnitudePrecision,
        double widePrecision,
        double narrowDrift,
        double wideDrift,
        double priorCount,
        double countFading,
        double levelStart,
        double levelCap,
        double levelFading,
        double levelScale,
        double levelSupport,
        double rarityMemory,
        double testMemory,
        double testThreshold,
        double featureJump,
        double streamJump) {
    private static final double USUAL_FEATURES = 20;

    /** Gradient descent has no variance to shorten its step, so beyond this many features they share one row's step. */
    private static final double WIDE_ROW = 200;

    static Rates of(Constants constants, double featuresPerRow, double information) {
        double few = USUAL_FEATURES / Math.max(1, featuresPerRow);
        double precision = power(information, 0.1) / few;
        double narrowPrecision = precision / constants.of(Constant.NARROW_VARIANCE);
        return new Rates(
                constants.of(Constant.GRADIENT_RATE) * power(few, 0.2) * Math.min(1, WIDE_ROW / featuresPerRow),
                constants.of(Constant.GRADIENT_DAMPING) * power(information, 0.2),
                narrowPrecision,
                narrowPrecision / constants.of(Constant.MAGNITUDE_VARIANCE),
                precision / constants.of(Constant.WIDE_VARIANCE),
                constants.of(Constant.NARROW_DRIFT),
                constants.of(Constant.WIDE_DRIFT),
                constants.of(Constant.PRIOR_COUNT) * power(information, 0.4),
                constants.of(Constant.COUNT_FADING),
                constants.of(Constant.LEVEL_START),
                constants.of(Constant.LEVEL_CAP),
                constants.of(Constant.LEVEL_FADING),
                power(few, 0.3) / power(information, 0.4),
                constants.of(Constant.LEVEL_SUPPORT),
                constants.of(Constant.RARITY_MEMORY),
                constants.of(Constant.FEATURE_MEMORY) * power(information, 0.1),
                power(constants.of(Constant.FEATURE_DEVIATIONS), 2),
                constants.of(Constant.FEATURE_JUMP),
                constants.of(Constant.STREAM_JUMP));
    }

    /** Returns the level of a category that has been seen so many times. */
    double level(double sightings) {
        return Logarithm.coarsely(levelStart + (sightings < levelCap ? sightings : levelCap));
    }

    private static double power(double base, double exponent) {
        return Exponential.of(exponent * Logarithm.of(base));
    }
}
