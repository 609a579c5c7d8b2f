package dev.regretless.measure.regret;

import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.Tally;
import org.jspecify.annotations.Nullable;

/**
 * The learner's total loss minus that of the best fixed comparator, in nats. It can be negative.
 *
 * @param constant the regret against the best constant rate, since the start
 * @param window the regret against the best weights in a ball, over the latest examples; null until it is computed
 * @param lifetime the regret against the best weights in the learner's own ball, since the start; dense learners only
 * @param bound the theoretical bound on the lifetime regret, where a theorem applies
 */
public record Regret(
        @Nullable Double constant,
        @Nullable Window window,
        @Nullable Lifetime lifetime,
        @Nullable Double bound) {
    public static final Regret UNKNOWN = new Regret(null, null, null, null);

    /** Bounds on the true regret over the last {@code examples} examples, as of {@code version}. */
    public record Window(int examples, double radius, double lower, double upper, long version) {}

    /** Bounds on the true regret since the start. */
    public record Lifetime(double radius, double lower, double upper) {}

    /** Returns the same intervals with an up-to-date regret against the constant rate, which is cheap to compute. */
    public Regret with(Tally tally) {
        ScoreSums sums = tally.total();
        return new Regret(sums.examples() == 0 ? null : sums.loss() - sums.constantLoss(), window, lifetime, bound);
    }
}
