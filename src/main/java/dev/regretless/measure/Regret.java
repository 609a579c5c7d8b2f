package dev.regretless.measure;

import org.jspecify.annotations.Nullable;

/**
 * The learner's loss less that of the best fixed alternative, in nats. It can be negative.
 *
 * @param constant against the best constant rate, since the start
 * @param window against the best weights in a ball, over the latest examples; null until it has been solved
 * @param lifetime against the best weights in the learner's own ball, since the start; for dense learners only
 * @param bound what a theorem promises for the lifetime regret, where one applies
 */
public record Regret(
        @Nullable Double constant,
        @Nullable Window window,
        @Nullable Lifetime lifetime,
        @Nullable Double bound) {
    public static final Regret UNKNOWN = new Regret(null, null, null, null);

    /** The true regret over the last {@code examples} as of {@code version} lies from lower to upper. */
    public record Window(int examples, double radius, double lower, double upper, long version) {}

    /** The true regret since the start lies from lower to upper. */
    public record Lifetime(double radius, double lower, double upper) {}

    /** The same intervals beside a newer figure for the constant comparator, which costs nothing to work out. */
    public Regret with(Tally tally) {
        return new Regret(
                tally.exampleCount() == 0 ? null : tally.loss() - tally.constantLoss(), window, lifetime, bound);
    }
}
