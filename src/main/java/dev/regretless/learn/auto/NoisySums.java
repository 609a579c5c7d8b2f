package dev.regretless.learn.auto;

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

    /** Adds a row that has just been read. */
    void add(LinearRow row, OptionalLong seed) {
        setSum(this, row);
        noise += seed.isEmpty() ? 0 : row.deviations().draw(seed.getAsLong());
    }
}
