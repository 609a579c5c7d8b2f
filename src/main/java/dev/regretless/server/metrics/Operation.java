package dev.regretless.server.metrics;

import java.util.Locale;

/** What a request asks for. In lower case it is the {@code operation} label of the request timer. */
public enum Operation {
    PREDICT,
    UPDATE,
    IMPRESSIONS,
    CLICKS,
    EXPLAIN,
    INFER,
    CATALOGS,
    ADMIN;

    private final String label = name().toLowerCase(Locale.ROOT);

    String label() {
        return label;
    }
}
