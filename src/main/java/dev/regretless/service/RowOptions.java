package dev.regretless.service;

import dev.regretless.format.CountColumns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a request's rows.
 *
 * @param skipInvalid whether a write passes over bad rows, instead of being refused whole
 * @param ignored the names of fields to drop
 * @param label the label's column, if it does not have one of the usual names
 * @param counts the columns of clicks and impressions, if the caller has named them
 * @param id the column of event ids, if any
 * @param weight the column of weights, if any
 * @param header whether a table's first row names its columns
 * @param warnings whether a write checks a table's columns
 */
public record RowOptions(
        RowFormat format,
        boolean skipInvalid,
        List<String> ignored,
        @Nullable String label,
        @Nullable CountColumns counts,
        @Nullable String id,
        @Nullable String weight,
        boolean header,
        boolean warnings) {
    /** The default options for a format. */
    public static RowOptions of(RowFormat format) {
        return new RowOptions(format, false, List.of(), null, null, null, null, true, false);
    }

    RowOptions skippingInvalid() {
        return new RowOptions(format, true, ignored, label, counts, id, weight, header, warnings);
    }

    boolean isJson() {
        return format instanceof RowFormat.JsonDocument;
    }
}
