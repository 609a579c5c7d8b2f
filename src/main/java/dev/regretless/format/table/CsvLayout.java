package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.row.Labels;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.format.text.UnreadableInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A table's separator and where its header is, worked out from its first rows.
 *
 * <p>The header is the first row that names the label's column, or else both columns of counts. So a title above it is
 * passed over, but never a row of data: those have no such cell. Without such a row, only titles of one cell are. The
 * separator is the one under which the header has names that are known, and failing that the rows have one width.
 *
 * @param rowsBefore how many rows come before the header, empty lines aside
 * @param width how many cells that row has
 * @param label the label's column, or −1 if that is not known
 */
record CsvLayout(char separator, int rowsBefore, int width, int label) {
    static final List<String> LABEL_NAMES = List.of("click", "clicked", "label", "target", "is_click", "y");

    private static final char[] SEPARATORS = {',', ';', '\t', '|'};
    private static final int SAMPLE_BYTES = 1 << 16;
    private static final int SAMPLE_ROWS = 12;

    /** How much speaks for a row, from the least. */
    private enum Evidence {
        NONE,
        LEARNED_FIELDS,
        USUAL_COUNTS,
        NAMED
    }

    /** {@code even} is whether it has several cells, and most rows after it have as many. */
    private record Reading(CsvLayout layout, Evidence evidence, boolean even, long filled) {
        static final Comparator<Reading> SURENESS = Comparator.comparing(Reading::evidence)
                .thenComparing(Reading::even)
                .thenComparing(it -> it.even ? -it.layout.rowsBefore : 0);
    }

    static CsvLayout of(InputStream text, ReadOptions options) throws IOException {
        String start = Text.peek(text, SAMPLE_BYTES);
        // With no header the first row is data, which may have quotes that are escaped as Spark does.
        String sample = options.header() ? start : start.replaceAll("\\\\\"(?=.*\")", "'");
        Character given = options.dialect().separator();
        var readings = new ArrayList<Reading>();
        for (char separator : given == null ? SEPARATORS : new char[] {given}) {
            readings.addAll(readings(firstRows(sample, separator), separator, options));
        }
        readings.sort(Reading.SURENESS.thenComparing(Reading::filled).reversed());
        if (readings.isEmpty()) {
            return new CsvLayout(',', 0, 0, -1);
        }
        Reading best = readings.get(0);
        if (best.evidence == Evidence.NONE
                && best.even
                && readings.size() > 1
                && options.kind() != RowKind.EXAMPLE
                && Reading.SURENESS.compare(best, readings.get(1)) == 0) {
            throw new UnreadableInputException("its cells may be separated by '" + best.layout.separator + "' or by '"
                    + readings.get(1).layout.separator + "'; say which with --separator or ?separator=");
        }
        return best.layout;
    }

    private static List<Reading> readings(List<List<String>> rows, char separator, ReadOptions options) {
        var readings = new ArrayList<Reading>();
        boolean pastTitles = false;
        // Rows as wide as a likely header are its data, in which a value may be spelled as a label's name is.
        int dataWidth = 0;
        for (int row = 0; row < rows.size(); row++) {
            List<String> cells = rows.get(row);
            long filled = cells.stream().filter(cell -> !cell.isBlank()).count();
            Evidence evidence = evidence(cells, options);
            boolean named = options.header() && evidence.compareTo(Evidence.USUAL_COUNTS) >= 0;
            if (filled > 0 && cells.size() != dataWidth && (!pastTitles || (named && options.labelled()))) {
                List<List<String>> rest = rows.subList(row, rows.size());
                long alike =
                        rest.stream().filter(it -> it.size() == cells.size()).count();
                readings.add(new Reading(
                        new CsvLayout(separator, row, cells.size(), labelColumn(cells, options)),
                        evidence,
                        (options.header() ? filled : cells.size()) > 1 && (named || 2 * alike > rest.size()),
                        options.header() ? filled : cells.size()));
            }
            pastTitles |= filled > (options.header() ? 1 : 0);
            dataWidth = pastTitles && evidence != Evidence.NONE ? cells.size() : dataWidth;
        }
        return readings;
    }

    private static Evidence evidence(List<String> cells, ReadOptions options) {
        Predicate<String> learned = options.context().learned();
        if (!options.header()) {
            boolean fits = learned.test(ColumnNumbers.name(cells.size()))
                    && !learned.test(ColumnNumbers.name(cells.size() + 2));
            return cells.size() > 1
                            && Labels.isLabel(cells.get(0).strip())
                            && !options.context().noLabel()
                    ? Evidence.NAMED
                    : fits && cells.size() > 1 ? Evidence.LEARNED_FIELDS : Evidence.NONE;
        } else if (options.namesCounts() ? options.hasCountsAmong(cells) : labelColumn(cells, options) >= 0) {
            return Evidence.NAMED;
        } else if (options.hasCountsAmong(cells)) {
            return Evidence.USUAL_COUNTS;
        }
        return cells.stream().anyMatch(learned) ? Evidence.LEARNED_FIELDS : Evidence.NONE;
    }

    private static int labelColumn(List<String> cells, ReadOptions options) {
        if (!options.header()) {
            return options.kind() == RowKind.EXAMPLE && options.label() == null && !options.namesCounts() ? 0 : -1;
        }
        return IntStream.range(0, cells.size())
                .filter(c -> isLabelColumn(cells.get(c), options))
                .findFirst()
                .orElse(-1);
    }

    static boolean isLabelColumn(String name, ReadOptions options) {
        String label = options.label();
        return label == null
                ? LABEL_NAMES.contains(name.strip().toLowerCase(Locale.ROOT))
                : name.strip().equalsIgnoreCase(label.strip());
    }

    private static List<List<String>> firstRows(String sample, char separator) throws IOException {
        var rows = new ArrayList<List<String>>();
        var buffer = new TextBuffer(new ByteArrayInputStream(sample.getBytes(UTF_8)));
        var scanner = new CsvScanner(buffer, separator);
        var cells = new Cells();
        while (rows.size() < SAMPLE_ROWS && buffer.ensure(1)) {
            int length = scanner.scan(CsvScanner.Quoting.PADDED, TextBuffer.MAX_ROW_BYTES, cells);
            // A quote may be closed after the sample's end.
            if (length > 0 || scanner.unclosed) {
                rows.add(cells.all());
            }
            if (length == CsvScanner.MALFORMED) {
                // A wrong separator can make the quoting look malformed. With the right one, the reader reports it.
                break;
            }
            buffer.passRow(length);
        }
        return rows;
    }
}
