package dev.regretless.learn;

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
    private static final double USUAL_FEATURES = 20;

    /** @param information the base rate's 4p(1 − p) */
    static AutoRates of(double featuresPerRow, double information) {
        double few = USUAL_FEATURES / Math.max(1, featuresPerRow);
        double step = StrictMath.pow(few, K.eA);
        double damping = StrictMath.pow(information, K.eB);
        double precision = StrictMath.pow(information, K.eS) / StrictMath.pow(few, K.eF);
        return new AutoRates(
                K.a1 * step,
                K.b1 * damping,
                K.a3 * step,
                K.b3 * damping,
                precision / K.s1,
                precision / K.s2,
                K.lam * StrictMath.pow(information, K.eL),
                K.H * StrictMath.pow(information, K.eH),
                StrictMath.pow(few, K.eW) / StrictMath.pow(information, K.eV));
    }
}
