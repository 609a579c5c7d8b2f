package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.format.RowFiles;
import dev.regretless.format.audit.ColumnListener;
import dev.regretless.format.audit.ValidatingRowReader;
import dev.regretless.format.audit.VariantReader;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.text.Compression;
import dev.regretless.input.InvalidInputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads one file for several models at once. The log of a service holds a row once for each way of hashing it, as
 * {@link RowVariants}, and so does this. A row is refused if any of the models would refuse it.
 */
final class OpenFile implements Closeable {
    private static final int AUDITED_ROWS = 20_000;

    private final Deque<Closeable> toClose = new ArrayDeque<>();
    private final List<Pass> passes = new ArrayList<>();

    private long leftOut;

    /** The file as one hasher reads it. */
    private record Pass(FileRows rows, ValidatingRowReader checked, ColumnListener taps, VariantReader variants) {}

    /** One way of hashing rows, for the models that share it. */
    record Hashing(FeatureSettings features, FeatureHasher hasher, Consumer<Features> check) {}

    /** Opens the file for each hashing. The first also keeps the text of the columns {@code kept}. */
    void open(InputFile file, FileOptions reading, ReadOptions options, List<Hashing> hashings, List<String> kept)
            throws IOException {
        InputFile source = hashings.size() == 1 || file.isRegular()
                ? file
                : new InputFile(file.name(), copy(file.open()), file.partition());
        FeatureHasher timed = hashings.get(0).hasher;
        if (source.isRegular()) {
            ColumnListener.allowLookAhead(
                    timed, reading.time(), scout -> rows(source, source.open(), reading, scout, options));
        } else {
            timed.times().beginFile(() -> {});
        }
        for (Hashing hashing : hashings) {
            boolean first = passes.isEmpty();
            FeatureHasher hasher = hashing.hasher;
            var taps = new ColumnListener(
                    hasher, first ? reading.time() : null, first ? kept : List.of(), first ? AUDITED_ROWS : 0);
            FileRows rows =
                    rows(source, first ? source.openShowingProgress() : source.open(), reading, hasher, options);
            var checked = new ValidatingRowReader(
                    rows, hasher, taps, hashing.check, reading.skipInvalid() ? Long.MAX_VALUE : 0);
            passes.add(new Pass(rows, checked, taps, new VariantReader(checked, hashing.features)));
        }
    }

    private FileRows rows(
            InputFile file, InputStream raw, FileOptions reading, FeatureHasher hasher, ReadOptions options)
            throws IOException {
        RowFiles.Opened opened = RowFiles.open(file.name(), closing(raw), reading.format(), reading.encoding());
        closing(opened.bytes());
        return closing(
                opened.format() == Format.PARQUET
                        ? RowFiles.parquetReader(seekable(file, opened), hasher, options)
                        : RowFiles.reader(opened.format(), opened.bytes(), hasher, options));
    }

    /** Parquet is read from its end, so one that comes packed or through a pipe is put in a file first. */
    private Path seekable(InputFile file, RowFiles.Opened opened) throws IOException {
        if (file.isRegular()) {
            try (InputStream raw = file.open()) {
                if (Compression.of(raw.readNBytes(Compression.HEAD_BYTES)) == null) {
                    return requireNonNull(file.path());
                }
            }
        }
        return copy(opened.bytes());
    }

    private Path copy(InputStream bytes) throws IOException {
        Path copy = Files.createTempFile("regretless", null);
        toClose.push(() -> Files.delete(copy));
        try (OutputStream out = Files.newOutputStream(copy)) {
            bytes.transferTo(out);
        }
        return copy;
    }

    private <T extends Closeable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    /** Reads the next row that all the models take, and returns false at the end. */
    boolean next(Example into) throws IOException {
        while (passes.get(0).checked.next(into)) {
            if (appendVariants(into)) {
                return true;
            }
            leftOut++;
        }
        return false;
    }

    private boolean appendVariants(Example row) throws IOException {
        for (int p = 1; p < passes.size(); p++) {
            if (!passes.get(p)
                    .variants
                    .appendTo(row.features(), passes.get(0).checked.number())) {
                return false;
            }
        }
        return true;
    }

    /** See {@link ValidatingRowReader#refuse}. */
    void refuse(InvalidInputException fault) {
        passes.get(0).checked.refuse(fault);
    }

    FileRows rows() {
        return passes.get(0).rows;
    }

    ColumnListener taps() {
        return passes.get(0).taps;
    }

    long skipped() {
        return passes.get(0).checked.skipped() + leftOut;
    }

    /** What was wrong with the first few skipped rows. */
    List<String> faults() {
        return passes.stream()
                .flatMap(pass -> pass.checked.faults().stream())
                .map(InvalidInputException::getMessage)
                .distinct()
                .toList();
    }

    @Override
    public void close() throws IOException {
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
    }
}
