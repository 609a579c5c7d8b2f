package dev.regretless.learn.auto;

/** What some terms add to the logit's sums, in an auction's cache. */
final class OwnedSums extends LinearSums {
    /** Whose they are. */
    final long owner;

    OwnedSums(long owner) {
        this.owner = owner;
    }
}
