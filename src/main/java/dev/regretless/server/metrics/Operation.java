package dev.regretless.server.metrics;

/** What a request was for, as a label. */
public enum Operation {
    PREDICT,
    UPDATE,
    IMPRESSIONS,
    CLICKS,
    EXPLAIN,
    INFER,
    ADMIN
}
