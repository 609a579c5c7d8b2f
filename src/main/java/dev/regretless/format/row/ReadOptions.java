package dev.regretless.format.row;

import java.util.Map;
import java.util.function.Predicate;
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
        boolean header,
        Context context) {
    public static final ReadOptions DEFAULT = new ReadOptions(RowKind.EXAMPLE, null, null, null, null, true);

    /**
     * What is known about a file from outside it.
     *
     * @param noLabel whether the caller has said that it has no label column
     * @param learned whether the model has learned a field, by which a table with no header is checked
     * @param partition columns that have one value in all its rows, from the names of its folders
     * @param maxBytes the most that it may unpack to, if it is Parquet
     */
    public record Context(boolean noLabel, Predicate<String> learned, Map<String, String> partition, long maxBytes) {
        public static final Context NONE = new Context(false, name -> false, Map.of(), Long.MAX_VALUE);
    }

    public ReadOptions(
            RowKind kind,
            @Nullable String label,
            @Nullable CountColumns counts,
            @Nullable String id,
            @Nullable String weight,
            boolean header) {
        this(kind, label, counts, id, weight, header, Context.NONE);
    }

    /** The same options, for rows of a kind in a context. */
    public ReadOptions in(RowKind rowKind, Context known) {
        return new ReadOptions(rowKind, label, counts, id, weight, header, known);
    }

    /** For a format whose columns always have names. */
    public ReadOptions withHeader() {
        return new ReadOptions(kind, label, counts, id, weight, true, context);
    }

    /** Whether a table's labels are looked for. */
    public boolean labelled() {
        return (kind == RowKind.EXAMPLE || kind == RowKind.TEST) && !context.noLabel;
    }
}
