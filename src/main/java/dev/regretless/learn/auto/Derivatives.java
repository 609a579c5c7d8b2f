package dev.regretless.learn.auto;

/**
 * The derivatives of a step's log loss with respect to the logit.
 *
 * @param gradient G, the predicted clicks minus the real ones
 * @param curvature H, which is also the step's Fisher information
 */
record Derivatives(double gradient, double curvature) {
    /**
     * Returns how far the step ages old evidence. Forgetting runs on Fisher information, but one heavy row says nothing
     * about how much time has passed, so it counts as at most 1.
     */
    double ageing() {
        return curvature < 1 ? curvature : 1;
    }

    Derivatives times(double factor) {
        return new Derivatives(factor * gradient, factor * curvature);
    }
}
