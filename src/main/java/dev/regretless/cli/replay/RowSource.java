package dev.regretless.cli.replay;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.UserText;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.ColumnAudit;
import dev.regretless.format.FileRows;
import dev.regretless.format.Format;
import dev.regretless.format.ReadOptions;
import dev.regretless.format.Text;
import dev.regretless.format.UnreadableInputException;
import dev.regretless.format.ValidatingRowReader;
import dev.regretless.predict.ModelSettings;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * Reads and validates the rows of some files in order. It shows a progress bar on a terminal, and collects warnings
 * about the columns.
 */
public final class RowSource {
    private final List<String> files;
    private final @Nullable Format format;
    private final ReadOptions options;
    private final List<String> ignored;
    private final boolean skipInvalid;
    private final PrintWriter messages;
    private final List<String> warnings = new ArrayList<>();
    private FieldNames fieldNames = FieldNames.NONE;

    /** Receives the rows. */
    interface Sink {
        /** Returns the example that the next row is read into. */
        Example blank();

        void accept(Example row, FileRows from) throws IOException, InterruptedException;
    }

    public RowSource(
            List<String> files,
            @Nullable Format format,
            ReadOptions options,
            List<String> ignored,
            boolean skipInvalid,
            PrintWriter messages) {
        this.files = files;
        this.format = format;
        this.options = options;
        this.ignored = ignored;
        this.skipInvalid = skipInvalid;
        this.messages = messages;
    }

    public List<String> warnings() {
        return warnings;
    }

    /** The names of the fields, once all rows have been read. */
    FieldNames fieldNames() {
        return fieldNames;
    }

    List<String> ignored() {
        return ignored;
    }

    /**
     * Reads all rows, with the feature settings of the first learner. A row is refused if any learner would refuse it.
     */
    void read(List<ModelSettings> settings, Sink sink) throws IOException, InterruptedException {
        var hasher = new FeatureHasher(settings.get(0).features().ignoring(ignored), InputLimits.DEFAULT);
        Consumer<Features> check = settings.stream()
                .<Consumer<Features>>map(one -> one::check)
                .reduce(Consumer::andThen)
                .orElseThrow();
        hasher.noteNamesMissingFrom(FieldNames.NONE);
        long rows = 0;
        for (String file : files) {
            String name = file.equals("-") ? "standard input" : file;
            int known = warnings.size();
            try (InputStream raw = open(file);
                    InputStream text = Text.open(raw)) {
                FileRows reader = (format == null ? Format.of(file, text) : format).reader(text, hasher, options);
                warnOfMissing(name, reader, ignored.stream(), "ignore");
                warnOfMissing(
                        name,
                        reader,
                        settings.get(0).features().crosses().stream().flatMap(List::stream),
                        "cross");
                rows += read(
                        name,
                        reader,
                        hasher,
                        new ValidatingRowReader(reader, hasher, check, skipInvalid ? Long.MAX_VALUE : 0),
                        sink);
            } catch (InvalidInputException | UnreadableInputException e) {
                throw new IOException(name + ": " + e.getMessage(), e);
            } catch (ZipException | EOFException e) {
                throw new IOException(name + ": it is gzipped, and damaged or cut short", e);
            } finally {
                warnings.subList(known, warnings.size()).forEach(warning -> messages.println("warning: " + warning));
            }
        }
        fieldNames = hasher.notedNames();
        if (rows == 0) {
            throw new IOException("there are no rows in " + String.join(", ", files));
        }
    }

    private void warnOfMissing(String name, FileRows reader, Stream<String> fields, String purpose) {
        List<String> columns = reader.columns().stream().map(Field::fold).toList();
        fields.distinct()
                .filter(field -> !columns.isEmpty() && !columns.contains(Field.fold(field)))
                .forEach(field -> warnings.add(name + " has no column " + UserText.quote(field) + " to " + purpose));
    }

    private long read(String name, FileRows reader, FeatureHasher hasher, ValidatingRowReader rowReader, Sink sink)
            throws IOException, InterruptedException {
        List<Field> fields = reader.columns().stream().map(hasher::field).toList();
        var audit = new ColumnAudit(fields);
        var displayed = new DisplayedNumbers(reader, fields);
        long rows = 0;
        for (Example row = sink.blank(); rowReader.next(row); row = sink.blank()) {
            audit.observe(row);
            displayed.observe();
            sink.accept(row, reader);
            rows++;
        }
        audit.warnings("--ignore ").stream()
                .filter(warning -> !warnings.contains(warning))
                .forEach(warnings::add);
        displayed.warnings().forEach(warning -> warnings.add(name + ": " + warning));
        if (rowReader.skipped() > 0) {
            warnings.add(name + ": skipped " + rowReader.skipped() + " invalid rows");
            rowReader.faults().forEach(fault -> warnings.add(name + ": " + fault.getMessage()));
        }
        return rows;
    }

    /**
     * Uses a {@link FileInputStream} because, unlike a channel's stream, it can be buffered when the file is a pipe.
     */
    @SuppressWarnings("SystemConsoleNull") // On JDK 22 to 24 the bar may go to a redirected standard error too.
    private static InputStream open(String file) throws IOException {
        InputStream raw = file.equals("-") ? System.in : new FileInputStream(file);
        if (System.console() == null || !Files.isRegularFile(Path.of(file))) {
            return raw;
        }
        return ProgressBar.wrap(
                raw,
                new ProgressBarBuilder()
                        .setTaskName(UserText.printable(new File(file).getName()))
                        .setInitialMax(Files.size(Path.of(file)))
                        .setUnit(" KiB", 1024)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(200)
                        .clearDisplayOnFinish());
    }
}
