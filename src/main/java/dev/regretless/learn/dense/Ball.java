package dev.regretless.learn.dense;

import dev.regretless.input.Options;

/**
 * The constraints of a dense learner: the weights' norm is at most {@code radius} (B), and the input's norm is at most
 * {@code maxNorm} (R).
 *
 * @param step whether to use the theorem's constants, which have a regret bound, or ones that do well on click logs
 */
public record Ball(double radius, double maxNorm, Step step) {
    /**
     * The limit on BR. The theoretical step shrinks like e^(−BR), so it is uselessly small well before this limit and
     * would underflow beyond it.
     */
    private static final double MAX_THEORY_LOGIT = 100;

    /** Which constants the step uses. */
    public enum Step {
        PRACTICAL,
        THEORY
    }

    public static Ball read(Options options) {
        Step step = options.choice("step", Step.PRACTICAL);
        Ball ball = step == Step.THEORY ? read(options, step, 5, 1) : read(options, step, 10, 20);
        if (ball.theory() && ball.maxLogit() > MAX_THEORY_LOGIT) {
            throw options.invalid("radius", "with the theoretical step, radius times maxNorm must be at most 100");
        }
        return ball;
    }

    public static Ball read(Options options, Step step, double radius, double maxNorm) {
        return new Ball(
                options.number("radius", radius, 1e-3, 1e6), options.number("maxNorm", maxNorm, 1e-3, 1e6), step);
    }

    boolean theory() {
        return step == Step.THEORY;
    }

    double diameter() {
        return 2 * radius;
    }

    /** Returns BR, the largest logit that weights in the ball can give. */
    double maxLogit() {
        return radius * maxNorm;
    }

    /** α = e^(−BR): the loss is α-exp-concave on the ball. */
    double expConcavity() {
        return StrictMath.exp(-maxLogit());
    }
}
