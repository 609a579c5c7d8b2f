package dev.regretless.learn.auto;

/**
 * The rates of {@link Auto}'s sparse learners. They follow two things that any stream has: how many features a row
 * holds, which share one error between them, and how much one example tells, which is little where clicks are rare.
 *
 * @param priorCount how many examples of the rarer label a category's prior is worth
 * @param detectorMemory how much information, as Σp(1 − p), the change detector looks back over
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
