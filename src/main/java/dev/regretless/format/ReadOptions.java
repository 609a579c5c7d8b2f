package dev.regretless.format;

import org.jspecify.annotations.Nullable;

/**
 * How to read rows.
 *
 * @param label the label's column, if it does not have one of the usual names
 * @param counts the columns of clicks and impressions, if the caller has named them
 * @param id the column of event ids, if any
 * @param weight the column of weights, if any
 * @param header whether a table's first row names its columns
 */
public record ReadOptions(
        RowKind kind,
        @Nullable String label,
        @Nullable CountColumns counts,
        @Nullable String id,
        @Nullable String weight,
        boolean header) {
    public static final ReadOptions DEFAULT = new ReadOptions(RowKind.EXAMPLE, null, null, null, null, true);

    boolean labelled() {
        return kind == RowKind.EXAMPLE;
    }
}
