package dev.regretless.server.filter;

/** What a caller may do. */
enum Role {
    ANYONE,
    METRICS,
    PREDICT,
    FOLLOW,
    UPDATE,
    ADMIN;

    /**
     * Every key may read the metrics, all but one that is only for them may predict, and an admin may do all. Following
     * gives away the weights, so updating does not include it.
     */
    boolean includes(Role other) {
        return this == other
                || this == ADMIN
                || other == ANYONE
                || other == METRICS
                || (other == PREDICT && this != METRICS);
    }
}
