package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.row.Counts;
import dev.regretless.format.row.Dialect;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowMembers;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CSV and TSV. */
public final class CsvRows implements FileRows {
    private final TextBuffer buffer;
    private final CsvScanner scanner;
    private final Cells cells = new Cells();
    private final QuoteRepair quotes;

    /** Null for a table with no rows at all. */
    private final @Nullable Columns columns;

    /** Whether the row that gave the number of columns is itself data, as in a table with no header. */
    private boolean pending;

    /** Where the last row started, and where the next one does. */
    private long line;

    private long nextLine = 1;
    private boolean emptyLine;
    private long rows;
    private @Nullable ReportTotals totals;

    /** The header's cells, and the last of them again. Parts that have been joined each bring it. */
    private List<String> header = List.of();

    private byte[] lastName = {};

    public CsvRows(InputStream text, FeatureHasher hasher, ReadOptions options) throws IOException {
        CsvLayout layout = CsvLayout.of(text, options);
        this.buffer = new TextBuffer(text);
        this.scanner = new CsvScanner(buffer, layout.separator());
        this.quotes = new QuoteRepair(buffer, scanner, layout);
        boolean any = true;
        for (int row = 0; any && row <= layout.rowsBefore(); row += emptyLine ? 0 : 1) {
            any = nextRecord();
        }
        pending = any && !options.header();
        rows = options.header() ? 0 : rows;
        var dialect = new Dialect(
                options.header(), layout.separator(), options.dialect().decimal());
        try {
            columns = any
                    ? new Columns(names(options), hasher, options.written(dialect), new RowMembers(hasher, dialect))
                    : null;
        } catch (InvalidInputException e) {
            throw new UnreadableInputException(locate(e));
        }
        if (columns != null && options.header() && cells.count() > 1) {
            header = cells.all();
            lastName = cells.get(cells.count() - 1).getBytes(UTF_8);
        }
        if (columns != null && columns.column(Counts.CLICKS) >= 0) {
            totals = new ReportTotals(columns, dialect, cells.count());
        }
    }

    private List<String> names(ReadOptions options) {
        return options.header()
                ? IntStream.range(0, cells.count())
                        .mapToObj(c -> cells.get(c).isBlank()
                                ? ColumnNumbers.name(c + 1)
                                : cells.get(c).strip())
                        .toList()
                : ColumnNumbers.of(cells, options);
    }

    @Override
    public boolean next(Example into) throws IOException {
        do {
            if (!pending && !nextRecord()) {
                return false;
            }
            pending = false;
        } while (cells.isBlank() || isHeader() || (totals != null && totals.passesOver(cells, line)));
        requireNonNull(columns).read(cells, into);
        return true;
    }

    /** A byte-order mark may stand before its first name. */
    private boolean isHeader() {
        return cells.count() == header.size()
                && cells.has(cells.count() - 1, lastName)
                && cells.get(0).replaceAll("[\uFEFF\"]", "").equals(header.get(0))
                && cells.all().subList(1, header.size()).equals(header.subList(1, header.size()));
    }

    private boolean nextRecord() throws IOException {
        if (!buffer.ensure(1)) {
            return false;
        }
        int length = readCells();
        int start = buffer.start;
        if (!scanner.isAscii(length) && !TextBuffer.isUtf8(buffer.bytes, start, start + length)) {
            throw new UnreadableInputException(Text.NOT_UTF_8);
        }
        line = nextLine++;
        if (scanner.manyLines) {
            nextLine += new String(buffer.bytes, start, length, UTF_8).lines().count() - 1;
        }
        buffer.passRow(length);
        emptyLine = length == 0;
        rows++;
        return true;
    }

    private int readCells() throws IOException {
        try {
            int length = quotes.read(cells);
            if (length != CsvScanner.MALFORMED) {
                return length;
            } else if (scanner.unclosed && buffer.available() >= TextBuffer.MAX_ROW_BYTES) {
                throw Cells.tooLarge();
            }
            throw new InvalidInputException(
                    scanner.unclosed ? "a quote is never closed" : "a cell goes on after its closing quote");
        } catch (InvalidInputException e) {
            throw new UnreadableInputException("bad CSV after line " + line + ": " + e.getMessage());
        }
    }

    @Override
    public InvalidInputException locate(InvalidInputException fault) {
        return fault.at("line", line);
    }

    @Override
    public List<String> warnings() {
        return Stream.of(
                        quotes.doubt().stream(),
                        Stream.ofNullable(columns).flatMap(it -> it.warnings().stream()),
                        Stream.ofNullable(totals).flatMap(ReportTotals::warnings))
                .flatMap(warnings -> warnings)
                .toList();
    }

    @Override
    public long rowsRead() {
        return rows;
    }

    @Override
    public List<String> columns() {
        return columns == null ? List.of() : columns.names(true);
    }

    @Override
    public String source(Example row) {
        return requireNonNull(columns).asJson(cells, row);
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }
}
