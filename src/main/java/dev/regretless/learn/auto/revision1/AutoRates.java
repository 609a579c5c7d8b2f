package dev.regretless.learn.auto.revision1;

/**
 * The learning rates and priors of {@link AutoRevision1}'s base learners. They are derived from two statistics of the
 * stream. One is the mean number of features in a row, since all of a row's features correct the same error. The other
 * is the Fisher information of an example, which is small when clicks are rare.
 *
 * @param priorCount the strength of a category's prior, in examples of the rarer label
 * @param detectorMemory the memory of each feature's drift test, in Fisher information Σp(1 − p)
 */
record AutoRates(
        double slowAlpha,
        double slowBeta,
        double fastAlpha,
        double fastBeta,
        double narrowPrecision,
        double widePrecision,
        double priorCount,
        double detectorMemory,
        double levelScale) {
    private static final double SLOW_ALPHA = 0.4;
    private static final double SLOW_BETA = 1.5;
    private static final double FAST_ALPHA = 1;
    private static final double FAST_BETA = 0.05;
    private static final double NARROW_VARIANCE = 0.17;
    private static final double WIDE_VARIANCE = 1;
    private static final double PRIOR_COUNT = 0.75;
    private static final double DETECTOR_MEMORY = 20;
    private static final double USUAL_FEATURES = 20;

    /** @param information the base rate's 4p(1 − p) */
    static AutoRates of(double featuresPerRow, double information) {
        double few = USUAL_FEATURES / Math.max(1, featuresPerRow);
        double step = StrictMath.pow(few, 0.2);
        double damping = StrictMath.pow(information, 0.2);
        double precision = StrictMath.pow(information, 0.1) / few;
        return new AutoRates(
                SLOW_ALPHA * step,
                SLOW_BETA * damping,
                FAST_ALPHA * step,
                FAST_BETA * damping,
                precision / NARROW_VARIANCE,
                precision / WIDE_VARIANCE,
                PRIOR_COUNT * StrictMath.pow(information, 0.3),
                DETECTOR_MEMORY * StrictMath.pow(information, 0.1),
                StrictMath.pow(few, 0.3) / StrictMath.pow(information, 0.4));
    }
}
