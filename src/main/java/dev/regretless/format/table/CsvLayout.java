package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.row.CountColumns;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.TextBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A table's separator and where its header is, worked out from its first rows.
 *
 * <p>The header is the first row that names the label's column, under the separator that gives it the most cells. So a
 * title above it is passed over, but never a row of data: those have no such cell. Without such a row, it is the first
 * that names both columns of counts. Failing that it is the first of the widest rows, and then serves to list the
 * columns in the error.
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

    static CsvLayout of(InputStream text, ReadOptions options) throws IOException {
        String start = Text.peek(text, SAMPLE_BYTES);
        // With no header the first row is data, which may have quotes that are escaped as Spark does.
        String sample = options.header() ? start : start.replaceAll("\\\\\"(?=.*\")", "'");
        CountColumns counts = options.counts();
        Predicate<List<String>> named = counts != null
                ? counts::areAmong
                : cells -> cells.stream().anyMatch(cell -> isLabelColumn(cell, options));
        CsvLayout layout = search(sample, options, named);
        if (!options.header() || !options.labelled() || layout.hasHeader(sample, named)) {
            return layout;
        }
        return search(sample, options, CountColumns.USUAL::areAmong);
    }

    private boolean hasHeader(String sample, Predicate<List<String>> isHeader) throws IOException {
        return firstRows(sample, separator).stream().skip(rowsBefore).limit(1).anyMatch(isHeader);
    }

    private static CsvLayout search(String sample, ReadOptions options, Predicate<List<String>> isHeader)
            throws IOException {
        var best = new CsvLayout(',', 0, 0, -1);
        long bestScore = 0;
        for (char separator : SEPARATORS) {
            List<List<String>> rows = firstRows(sample, separator);
            for (int row = 0; row < rows.size(); row++) {
                List<String> cells = rows.get(row);
                long filled = cells.stream().filter(cell -> !cell.isBlank()).count();
                boolean named = options.header() && isHeader.test(cells);
                long score = (options.header() ? filled : Math.min(filled, 1) * cells.size())
                        + (named ? Integer.MAX_VALUE : 0L);
                if (score > bestScore) {
                    best = new CsvLayout(separator, row, cells.size(), labelColumn(cells, options));
                    bestScore = score;
                }
                // Without a label's name to search for, a title cannot be told from a header, so only the first row is
                // considered.
                if (filled > (options.header() ? 1 : 0) && (named || !options.header() || !options.labelled())) {
                    break;
                }
            }
        }
        return best;
    }

    private static int labelColumn(List<String> cells, ReadOptions options) {
        if (!options.header()) {
            return options.kind() == RowKind.EXAMPLE && options.label() == null && options.counts() == null ? 0 : -1;
        }
        return IntStream.range(0, cells.size())
                .filter(c -> isLabelColumn(cells.get(c), options))
                .findFirst()
                .orElse(-1);
    }

    static boolean isLabelColumn(String name, ReadOptions options) {
        return options.label() == null
                ? LABEL_NAMES.contains(name.strip().toLowerCase(Locale.ROOT))
                : name.strip().equalsIgnoreCase(options.label().strip());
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
