package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import java.util.OptionalLong;

/** What some terms add to the logit's sums, and what an auction's sample of their weights adds to the logit. */
final class NoisySums extends LinearSums {
    /** Whose they are, for a cache. */
    final long owner;

    double noise;

    NoisySums(long owner) {
        this.owner = owner;
    }

    void add(NoisySums other) {
        setSum(this, other);
        noise += other.noise;
    }

    /** Adds a range of the features that have been found for {@code row}. */
    void read(LinearModel linear, Features x, int from, int to, LinearRow row, OptionalLong seed) {
        linear.read(x, from, to, row);
        setSum(this, row);
        noise += seed.isEmpty() ? 0 : row.deviations(x, from, to).draw(seed.getAsLong());
    }
}
