package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.row.Labels;
import dev.regretless.format.table.CsvScanner.Quoting;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.input.UserText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a table whose quotes may not be those of RFC 4180. Spark escapes a quote with a backslash. Many
 * writers of TSV do not quote at all, so a cell that starts with a quote would swallow the rows up to the next one. A
 * row is read in such another way only if that gives it the table's width.
 */
final class QuoteRepair {
    /** A row that is longer than this is not repaired. */
    private static final int MAX_ROW_BYTES = 1 << 20;

    private static final int END = -1;

    private final TextBuffer buffer;
    private final CsvScanner scanner;
    private final CsvLayout layout;
    private @Nullable String doubt;

    /** A row as RFC 4180 has it. It {@code fits} if it is well formed and has the table's width. */
    private record Standard(int end, boolean fits, boolean manyLines, boolean unclosed) {}

    QuoteRepair(TextBuffer buffer, CsvScanner scanner, CsvLayout layout) {
        this.buffer = buffer;
        this.scanner = scanner;
        this.layout = layout;
    }

    /** Reads the row at the buffer's start, and returns what {@link CsvScanner#scan} does. */
    int read(Cells into) throws IOException {
        int end = scanner.scan(Quoting.PADDED, MAX_ROW_BYTES, into);
        boolean fits = end != CsvScanner.MALFORMED && into.count() == layout.width();
        if (!scanner.manyLines && (fits || !scanner.quoted)) {
            return end;
        }
        int repaired = reread(new Standard(end, fits, scanner.manyLines, scanner.unclosed), into);
        return repaired != CsvScanner.MALFORMED
                ? repaired
                : scanner.scan(
                        end == CsvScanner.MALFORMED ? Quoting.STRICT : Quoting.PADDED, TextBuffer.MAX_ROW_BYTES, into);
    }

    /** Reads the row in another way, unless none is better. */
    private int reread(Standard standard, Cells into) throws IOException {
        int end = scanner.scan(Quoting.BACKSLASHES, MAX_ROW_BYTES, into);
        if (end != CsvScanner.MALFORMED && into.count() == layout.width() && (!standard.fits || end < standard.end)) {
            return end;
        }
        int lineEnd = lineEnd(0);
        List<String> literal = split(0, lineEnd);
        if (lineEnd >= MAX_ROW_BYTES || !isRow(literal) || !hasStrayQuote(standard, literal)) {
            if (doubt == null
                    && standard.fits
                    && literal.size() == layout.width()
                    && split(nextLine(0), lineEnd(nextLine(0))).size() == layout.width()) {
                doubt = "the row " + UserText.quote(text(0, lineEnd))
                        + " has a quoted cell of several lines, which look like rows. If its quote is a"
                        + " stray one, those rows are lost; quote that cell, and double the quote";
            }
            return CsvScanner.MALFORMED;
        }
        into.clear();
        literal.forEach(cell -> into.add(cell, false));
        return lineEnd;
    }

    /** For a line that is a whole row if its quotes are plain text, tells whether they are. */
    private boolean hasStrayQuote(Standard standard, List<String> line) throws IOException {
        boolean tabs = layout.separator() == '\t';
        if (!standard.manyLines) {
            return tabs || standard.end == CsvScanner.MALFORMED;
        } else if (!tabs && (standard.unclosed || (standard.fits && layout.label() < 0))) {
            // With other separators, a quote that never ends more likely shows that the file was cut.
            return false;
        }
        // The lines that the quote would swallow must be rows too. Text seldom has tabs, so with those one is enough.
        int from = nextLine(0);
        if (at(from) == END) {
            return true;
        }
        do {
            List<String> next = split(from, lineEnd(from));
            if ((isRow(next) && hasWordForLabel(next) == hasWordForLabel(line)) == tabs) {
                return tabs;
            }
            from = nextLine(from);
        } while (standard.fits && from < standard.end);
        return !tabs;
    }

    private boolean hasWordForLabel(List<String> row) {
        return layout.label() >= 0
                && Character.isLetter(row.get(layout.label()).strip().charAt(0));
    }

    /** Returns a warning about the first row whose quotes may have been misread, if there has been one. */
    Optional<String> doubt() {
        return Optional.ofNullable(doubt);
    }

    private boolean isRow(List<String> cells) {
        return cells.size() == layout.width()
                && (layout.label() < 0
                        || Labels.isLabel(cells.get(layout.label()).strip()));
    }

    /** Splits a line at every separator. Only a cell that is quoted as a whole loses its quotes. */
    private List<String> split(int from, int to) {
        return Stream.of(text(from, to).split(Pattern.quote(String.valueOf(layout.separator())), -1))
                .map(cell -> cell.length() > 1
                                && cell.startsWith("\"")
                                && cell.endsWith("\"")
                                && cell.substring(1, cell.length() - 1)
                                                .replace("\"\"", "")
                                                .indexOf('"')
                                        < 0
                        ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"")
                        : cell)
                .toList();
    }

    private int lineEnd(int from) throws IOException {
        int i = from;
        while (at(i) != END && !TextBuffer.isBreak(at(i))) {
            i++;
        }
        return i;
    }

    /** Returns the start of the next line that is not empty. */
    private int nextLine(int from) throws IOException {
        int i = lineEnd(from);
        while (TextBuffer.isBreak(at(i))) {
            i++;
        }
        return i;
    }

    private String text(int from, int to) {
        return new String(buffer.bytes, buffer.start + from, to - from, UTF_8);
    }

    /** Returns the byte at an offset from the row's start, or {@link #END} past the input or the longest row. */
    private int at(int offset) throws IOException {
        return offset < MAX_ROW_BYTES && buffer.ensure(offset + 1) ? buffer.bytes[buffer.start + offset] & 0xff : END;
    }
}
