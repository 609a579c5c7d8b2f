package dev.regretless.format;

import java.util.List;

/** What a row reports, and so which keys it may have in JSON. */
public enum RowKind {
    EXAMPLE,
    /** A row to score. It may have a label, which is not used. */
    QUERY,
    IMPRESSION,
    CLICK;

    private static final List<String> EXAMPLE_KEYS = List.of("features", "label", "id", "weight");
    private static final List<String> IMPRESSION_KEYS = List.of("id", "features", "probability", "weight");

    List<String> keys() {
        return this == CLICK ? List.of("id") : this == IMPRESSION ? IMPRESSION_KEYS : EXAMPLE_KEYS;
    }
}
