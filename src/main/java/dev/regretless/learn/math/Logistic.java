package dev.regretless.learn.math;

/** The logistic link and its loss. */
public final class Logistic {
    /** A logit no larger than this in magnitude never gives a probability of exactly 0 or 1. */
    public static final double MAX_LOGIT = 35;

    private Logistic() {}

    /** The logit limited to ±{@link #MAX_LOGIT}. NaN stays NaN, so that whoever serves it can count and report it. */
    public static double limit(double z) {
        return Math.abs(z) > MAX_LOGIT ? Math.copySign(MAX_LOGIT, z) : z;
    }

    /** Like {@link #limit}, but NaN becomes 0. It is for arithmetic that must go on, such as a learning step. */
    public static double clamp(double z) {
        return Double.isNaN(z) ? 0 : limit(z);
    }

    public static double sigmoid(double z) {
        return 1 / (1 + Exponential.of(-z));
    }

    /** The log loss in nats. */
    public static double loss(double z, boolean click) {
        double margin = click ? z : -z;
        return Math.max(0, -margin) + logOnePlus(Exponential.of(-Math.abs(margin)));
    }

    /** Returns log(1 + odds). The last term gives back what rounding took, so that a tiny result keeps its digits. */
    public static double logOnePlus(double odds) {
        double sum = 1 + odds;
        return Logarithm.of(sum) + (odds - (sum - 1)) / sum;
    }

    /** r = p − y, the loss's derivative in z. */
    public static double residual(double z, boolean click) {
        return click ? -sigmoid(-z) : sigmoid(z);
    }

    /** p(1 − p), the loss's second derivative, from the residual. */
    public static double curvature(double residual) {
        return Math.abs(residual) * (1 - Math.abs(residual));
    }

    /** Returns κ, the factor that shrinks a logit of variance v when the sigmoid is averaged over it (MacKay 1992). */
    public static double moderation(double v) {
        return 1 / Math.sqrt(1 + Math.PI / 8 * v);
    }
}
