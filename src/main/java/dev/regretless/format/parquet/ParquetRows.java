package dev.regretless.format.parquet;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.row.Dialect;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowMembers;
import dev.regretless.format.table.Cells;
import dev.regretless.format.table.Columns;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.schema.MessageType;
import org.slf4j.LoggerFactory;

/** Parquet, read as a table one row group at a time. Columns that are ignored are not unpacked. */
public final class ParquetRows implements FileRows {
    /** A row group may take one part in this many of the heap. */
    private static final int HEAP_SHARE = 3;

    private final ParquetCodecs codecs;
    private final ParquetFileReader file;
    private final List<ParquetColumn> all;
    private final List<ParquetColumn> used;
    private final Columns columns;
    private final Cells cells = new Cells();
    private final byte[][] row;
    private final boolean[] isUsed;
    private final long maxBytes;
    private long bytes;
    private int nextGroup;
    private long leftInGroup;
    private long rows;

    private interface Step<T> {
        T run() throws IOException;
    }

    public ParquetRows(InputFile input, FeatureHasher hasher, ReadOptions options) throws IOException {
        // The library would log each page to standard output, and each fault of a caller's file with a stack trace.
        if (LoggerFactory.getLogger("org.apache.parquet") instanceof Logger logger) {
            logger.setLevel(Level.OFF);
        }
        maxBytes = options.context().maxBytes();
        codecs = new ParquetCodecs(
                options.context().maxBytes(), Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        ParquetReadOptions reading = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(codecs)
                .usePageChecksumVerification()
                .build();
        file = guarded(() -> ParquetFileReader.open(input, reading));
        try {
            all = guarded(() -> ParquetColumn.of(file.getFileMetaData().getSchema(), name -> count(name.length())));
            columns = new Columns(
                    all.stream().map(ParquetColumn::name).toList(),
                    hasher,
                    options.written(Dialect.TYPED),
                    new RowMembers(hasher, Dialect.TYPED));
        } catch (IOException | InvalidInputException e) {
            file.close();
            throw e instanceof InvalidInputException invalid ? new UnreadableInputException(invalid) : (IOException) e;
        }
        row = new byte[all.size()][];
        isUsed = new boolean[all.size()];
        IntStream.range(0, all.size()).forEach(c -> isUsed[c] = columns.reads(c));
        used = IntStream.range(0, all.size())
                .filter(c -> isUsed[c])
                .mapToObj(all::get)
                .toList();
        file.setRequestedSchema(
                used.stream().flatMap(ParquetColumn::descriptors).toList());
    }

    /** The library trusts the sizes in a file, so damage shows as any exception, or as an array too large to make. */
    private static <T> T guarded(Step<T> step) throws UnreadableInputException {
        try {
            return step.run();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause instanceof InvalidInputException explained) {
                    throw new UnreadableInputException(explained);
                }
            }
            throw new UnreadableInputException("it is Parquet, and damaged or cut short"
                    + (failure instanceof OutOfMemoryError ? ", or does not fit the heap" : ""));
        }
    }

    @Override
    public boolean next(Example into) throws IOException {
        if (!guarded(this::readRow)) {
            return false;
        }
        cells.clear();
        for (int c = 0; c < row.length; c++) {
            cells.add(row[c], isUsed[c] && all.get(c).isList());
        }
        columns.read(cells, into);
        return true;
    }

    private boolean readRow() throws IOException {
        while (leftInGroup <= 0) {
            if (nextGroup == file.getRowGroups().size()) {
                return false;
            }
            beginGroup(nextGroup++);
        }
        leftInGroup--;
        rows++;
        for (int c = 0; c < row.length; c++) {
            row[c] = isUsed[c] ? all.get(c).next() : ParquetColumn.EMPTY;
            count(row[c].length);
        }
        return true;
    }

    /**
     * Dictionaries and runs let a small page stand for any amount of text, so it is limited as the same CSV would be.
     */
    private void count(int cellBytes) {
        bytes += cellBytes + 1;
        if (bytes > maxBytes) {
            throw InvalidInputException.tooLarge("the cells of the Parquet file come to more than the limit, "
                    + maxBytes + " bytes; send it in parts");
        }
    }

    private void beginGroup(int index) throws IOException {
        used.forEach(ParquetColumn::end);
        leftInGroup = file.getRowGroups().get(index).getRowCount();
        if (leftInGroup <= 0 || used.isEmpty()) {
            return;
        }
        Set<ColumnPath> paths = used.stream()
                .flatMap(ParquetColumn::descriptors)
                .map(ColumnDescriptor::getPath)
                .map(ColumnPath::get)
                .collect(Collectors.toSet());
        codecs.beginGroup(file.getRowGroups().get(index).getColumns().stream()
                .filter(chunk -> paths.contains(chunk.getPath()))
                .mapToLong(chunk -> Math.max(0, chunk.getTotalSize()))
                .sum());
        PageReadStore pages = file.readRowGroup(index);
        MessageType schema = file.getFileMetaData().getSchema();
        var store = new ColumnReadStoreImpl(
                pages,
                new DummyRecordConverter(schema).getRootConverter(),
                schema,
                file.getFileMetaData().getCreatedBy());
        used.forEach(column -> column.begin(store, pages));
    }

    @Override
    public InvalidInputException locate(InvalidInputException fault) {
        return fault.at("row", rows);
    }

    @Override
    public List<String> warnings() {
        return columns.warnings();
    }

    @Override
    public long rowsRead() {
        return rows;
    }

    @Override
    public List<String> columns() {
        return columns.names(true);
    }

    @Override
    public String source(Example read) {
        return columns.asJson(cells, read);
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
