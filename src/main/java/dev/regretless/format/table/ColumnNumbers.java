package dev.regretless.format.table;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.feature.Field;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Names the columns of a table that has no header. They are numbered as in the table that the model has learned, label
 * included. So where the label is left out, its number has to be passed over.
 */
final class ColumnNumbers {
    private static final Pattern NAME = Pattern.compile("column(\\d{1,5})");

    private ColumnNumbers() {}

    /** In rows to be scored, a label may be left empty, or be a question mark. */
    private static boolean mayBeLabel(String cell) {
        return Labels.isLabel(cell.strip()) || cell.strip().matches("\\??|-?[\\d.]+");
    }

    static String name(int number) {
        return "column" + number;
    }

    /**
     * Returns the names for a table that has this first row.
     *
     * @throws InvalidInputException if it is one column short, and whether that is the label cannot be told
     */
    static List<String> of(Cells first, ReadOptions options) {
        int count = first.count();
        Predicate<String> learned = options.context().learned();
        int[] unlearned = IntStream.rangeClosed(1, count + 1)
                .filter(number -> !learned.test(name(number)))
                .toArray();
        Matcher named = NAME.matcher(Field.fold(requireNonNullElse(options.label(), "")));
        // The label is the one column that was not learned. If none was, it is the first, as in any such table.
        int label = named.matches() ? Integer.parseInt(named.group(1)) : unlearned.length == 0 ? 1 : unlearned[0];

        boolean oneShort = learned.test(name(count + 1))
                && !learned.test(name(count + 2))
                && unlearned.length > 0
                && label <= count;
        if (oneShort
                && !options.context().noLabel()
                && (options.kind() == RowKind.EXAMPLE
                        || Labels.isLabel(first.get(label - 1).strip()))) {
            throw new InvalidInputException(
                    "it has " + count + " columns, and the model has learned from " + (count + 1)
                            + " with the label. If the label is the one that is missing, say --no-label or"
                            + " ?noLabel=true");
        }
        // Where the last column was never learned, the count cannot show the mistake, but the label's cell can.
        if (!oneShort
                && !options.context().noLabel()
                && options.kind() == RowKind.QUERY
                && unlearned.length > 0
                && unlearned.length <= count
                && unlearned[0] == 1
                && IntStream.of(unlearned)
                        .filter(number -> number <= count)
                        .noneMatch(number -> mayBeLabel(first.get(number - 1)))) {
            throw new InvalidInputException(
                    "its first cell is no label, and the model has learned from columns that follow one. If"
                            + " the label is left out, say --no-label or ?noLabel=true");
        }
        boolean skips = oneShort || options.context().noLabel();
        return IntStream.rangeClosed(1, count)
                .mapToObj(c -> name(skips && c >= label ? c + 1 : c))
                .toList();
    }
}
