package dev.regretless.format.row;

import dev.regretless.feature.Field;
import dev.regretless.input.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read rows.
 *
 * @param columns by each of the {@link RowMembers}, such as {@code label}, the column that the caller has named for it
 */
public record ReadOptions(RowKind kind, Map<String, String> columns, Dialect dialect, Context context) {
    public static final ReadOptions DEFAULT = new ReadOptions(RowKind.EXAMPLE, Map.of(), Dialect.USUAL, Context.NONE);

    /** The members for which a file's reader may name a column. */
    private static final List<String> NAMED = List.of(Labels.FIELD, Counts.CLICKS, Counts.IMPRESSIONS, "id", "weight");

    /**
     * What is known about a file from outside it.
     *
     * @param noLabel whether the caller has said that it has no label column
     * @param learned whether the model has learned a field, by which a table's header and columns are found
     * @param partition columns that have one value in all its rows, from the names of its folders
     * @param maxBytes the most that it may unpack to, if it is Parquet
     */
    public record Context(boolean noLabel, Predicate<String> learned, Map<String, String> partition, long maxBytes) {
        public static final Context NONE = new Context(false, name -> false, Map.of(), Long.MAX_VALUE);
    }

    /** Takes a caller's options by their names, and checks that they go together. */
    public static ReadOptions of(Map<String, ? extends @Nullable String> given, boolean header) {
        var columns = new HashMap<String, String>();
        NAMED.forEach(key -> columns.compute(key, (same, none) -> given.get(key)));
        String clicks = columns.get(Counts.CLICKS);
        String impressions = columns.get(Counts.IMPRESSIONS);
        if ((clicks == null) != (impressions == null)) {
            throw new InvalidInputException("the options clicks and impressions go together");
        } else if (clicks != null && columns.containsKey(Labels.FIELD)) {
            throw new InvalidInputException("the options clicks and impressions replace the option label");
        } else if (clicks != null && impressions != null && Field.fold(clicks).equals(Field.fold(impressions))) {
            throw new InvalidInputException("the options clicks and impressions name the same column");
        }
        return new ReadOptions(
                RowKind.EXAMPLE,
                columns,
                Dialect.of(header, given.get("separator"), given.get("decimal")),
                Context.NONE);
    }

    /** The same options, for rows of a kind in a context. */
    public ReadOptions in(RowKind rowKind, Context known) {
        return new ReadOptions(rowKind, columns, dialect, known);
    }

    public ReadOptions written(Dialect other) {
        return new ReadOptions(kind, columns, other, context);
    }

    public @Nullable String label() {
        return columns.get(Labels.FIELD);
    }

    public boolean header() {
        return dialect.header();
    }

    public boolean namesCounts() {
        return columns.containsKey(Counts.CLICKS);
    }

    /** The column of {@code clicks} or {@code impressions}, which has that name unless the caller gave another. */
    public String countColumn(String member) {
        return columns.getOrDefault(member, member);
    }

    public boolean hasCountsAmong(List<String> names) {
        return Stream.of(Counts.CLICKS, Counts.IMPRESSIONS)
                .allMatch(member -> names.stream().map(Field::fold).anyMatch(Field.fold(countColumn(member))::equals));
    }

    /** The named columns that may be within an object. A hasher must ignore them, or they would be features too. */
    public List<String> dottedColumns() {
        return columns.values().stream().filter(name -> name.contains(".")).toList();
    }

    /** Whether a table's labels are looked for. */
    public boolean labelled() {
        return (kind == RowKind.EXAMPLE || kind == RowKind.TEST) && !context.noLabel;
    }
}
