package dev.regretless.measure.field;

import dev.regretless.feature.Tags;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How one field came in a sample of rows.
 *
 * @param rows those that had it
 * @param numberRows those in which it was a number that is read as categories
 * @param linearRows those in which it was linear
 * @param values its categories in all those rows
 * @param unknownValues those that the learner knew nothing about
 */
public record FieldUse(int rows, int numberRows, int linearRows, int values, int unknownValues) {
    public static final FieldUse NONE = new FieldUse(0, 0, 0, 0, 0);

    /** The forms in which a field can come. */
    public enum Form {
        TEXT,
        NUMBER,
        LINEAR
    }

    /** Returns the share of its rows in which it had a form. */
    public double share(Form form) {
        int count = switch (form) {
            case TEXT -> rows - numberRows - linearRows;
            case NUMBER -> numberRows;
            case LINEAR -> linearRows;
        };
        return (double) count / Math.max(1, rows);
    }

    public Form usualForm() {
        return Collections.max(List.of(Form.values()), Comparator.comparingDouble(this::share));
    }

    public double unknownShare() {
        return (double) unknownValues / Math.max(1, values);
    }

    FieldUse plus(FieldUse other) {
        return new FieldUse(
                rows + other.rows,
                numberRows + other.numberRows,
                linearRows + other.linearRows,
                values + other.values,
                unknownValues + other.unknownValues);
    }

    /** Returns the use in one row that has one feature. */
    static FieldUse of(int tag, boolean known) {
        int category = Tags.form(tag) == Tags.CATEGORY ? 1 : 0;
        return new FieldUse(
                1,
                Tags.form(tag) == Tags.MAGNITUDE ? 1 : 0,
                Tags.isLinear(tag) ? 1 : 0,
                category,
                known ? 0 : category);
    }

    /** Joins two uses in the same row. */
    FieldUse inSameRow(FieldUse other) {
        int linear = linearRows | other.linearRows;
        return new FieldUse(
                1,
                (numberRows | other.numberRows) & ~linear,
                linear,
                values + other.values,
                unknownValues + other.unknownValues);
    }

    void write(StateSink out) {
        IntStream.of(rows, numberRows, linearRows, values, unknownValues).forEach(out::putLong);
    }

    static FieldUse read(StateReader in) throws IOException {
        int max = Integer.MAX_VALUE / 4;
        return new FieldUse(in.getCount(max), in.getCount(max), in.getCount(max), in.getCount(max), in.getCount(max));
    }
}
