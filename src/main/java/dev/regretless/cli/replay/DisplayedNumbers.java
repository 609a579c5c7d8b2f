package dev.regretless.cli.replay;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.UserText;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.format.FileRows;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Looks through a table's first rows for cells such as {@code 1,200} and {@code (5)}, which may be ids, or numbers as a
 * spreadsheet displays them.
 */
final class DisplayedNumbers {
    private static final int ROWS = 2000;
    private static final Pattern GROUPED = Pattern.compile(
            "[-+]?\\d{1,3}((,\\d{3}){1,5}(\\.\\d+)?|(\\h\\d{3}){1,5}([.,]\\d+)?|(\\.\\d{3}){1,5},\\d+)");
    private static final Pattern NEGATIVE =
            Pattern.compile("\\N{MINUS SIGN}\\d[\\d.,]*|\\(\\d[\\d.,]*\\)|\\d[\\d.,]*-");

    private final FileRows reader;
    private final List<Field> columns;
    private final Map<Integer, String> warnings = new TreeMap<>();
    private int rows;

    DisplayedNumbers(FileRows reader, List<Field> columns) {
        this.reader = reader;
        this.columns = columns;
    }

    /** Looks at the row that was read last. */
    void observe() {
        if (rows == ROWS) {
            return;
        }
        rows++;
        List<String> cells = reader.cells();
        for (int c = 0; c < cells.size(); c++) {
            Field field = columns.get(c);
            if (field.kind() != FieldKind.AUTO || warnings.containsKey(c)) {
                continue;
            }
            String cell = cells.get(c).strip();
            boolean grouped = GROUPED.matcher(cell).matches();
            if (grouped || NEGATIVE.matcher(cell).matches()) {
                String reason = UserText.quote(cell)
                        + " is read as text; if it is a number, save it "
                        + (grouped ? "without thousands separators" : "with a plain - in front");
                warnings.put(
                        c,
                        String.valueOf(reader.locate(new InvalidInputException(field.name(), reason))
                                .getMessage()));
            }
        }
    }

    Collection<String> warnings() {
        return warnings.values();
    }
}
