package dev.regretless.server.metrics;

/** What a request asks for. In lower case it is the {@code operation} label of the request timer. */
public enum Operation {
    PREDICT,
    UPDATE,
    IMPRESSIONS,
    CLICKS,
    EXPLAIN,
    INFER,
    ADMIN
}
