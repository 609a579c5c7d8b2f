package dev.regretless.cli.replay;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.predict.ModelSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and validates the rows of files in order, and collects warnings about them. */
public final class RowSource {
    private final FileOptions reading;
    private final List<ModelSettings> settings;
    private final List<OpenFile.Hashing> hashings = new ArrayList<>();
    private final PrintWriter messages;
    private final EventTimes times;
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> advised = new HashSet<>();

    /** Receives the rows. */
    interface Sink {
        /** Returns the example that the next row is read into. */
        Example blank();

        void accept(Example row, OpenFile from) throws IOException, InterruptedException;

        /** Follows a file's last row. */
        default void end(OpenFile file) throws InterruptedException {}
    }

    /** Reads for the models with these settings, and prints each warning to {@code messages}. */
    public RowSource(FileOptions reading, List<ModelSettings> settings, PrintWriter messages) {
        this.reading = reading;
        this.settings = settings;
        this.messages = messages;
        this.times = new EventTimes(reading.timeFormat());
        var byHashing = new LinkedHashMap<Long, List<ModelSettings>>();
        settings.forEach(one -> byHashing
                .computeIfAbsent(one.features().hashing(), first -> new ArrayList<>())
                .add(one));
        for (List<ModelSettings> alike : byHashing.values()) {
            FeatureSettings features = alike.get(0).features();
            var hasher = new FeatureHasher(
                    features.ignoring(reading.ignored())
                            .ignoring(reading.options().dottedColumns()),
                    InputLimits.DEFAULT);
            hasher.readTimesAs(times);
            hasher.noteNamesMissingFrom(FieldNames.NONE);
            hashings.add(new OpenFile.Hashing(features, hasher, row -> alike.forEach(one -> one.check(row))));
        }
    }

    public List<String> warnings() {
        return warnings;
    }

    boolean isDeclared(String field) {
        return hashings.get(0).features().declares(field);
    }

    /** The longest that any of the models lets a click take. */
    long horizonMillis() {
        return settings.stream()
                .mapToLong(it -> Math.max(it.horizonMillis(), it.clickWindowMillis()))
                .max()
                .orElseThrow();
    }

    EventTimes times() {
        return times;
    }

    FileOptions reading() {
        return reading;
    }

    /** Adds a warning, unless it has been given already. */
    synchronized void warn(String warning) {
        if (!warnings.contains(warning)) {
            warnings.add(warning);
            messages.println("warning: " + warning);
        }
    }

    /** The names of the fields that have been read so far. */
    FieldNames fieldNames() {
        return hashings.stream()
                .map(hashing -> hashing.hasher().notedNames())
                .reduce(FieldNames.NONE, FieldNames::with);
    }

    /**
     * Reads all rows of some files.
     *
     * @param kept the columns whose text the sink takes from {@link OpenFile#taps}
     */
    void read(List<InputFile> files, RowKind kind, ReadOptions.Context context, List<String> kept, Sink sink)
            throws IOException, InterruptedException {
        FileOptions own = kind == RowKind.EXAMPLE ? reading : reading.withoutTime();
        long rows = 0;
        for (InputFile file : files) {
            try (var open = new OpenFile()) {
                var known = new ReadOptions.Context(
                        context.noLabel(), context.learned(), file.partition(), context.maxBytes());
                // Beside the times of outcomes, a column of labels is not needed, and must not become a feature.
                RowKind readAs = reading.outcomes().time() == null ? kind : RowKind.TEST;
                open.open(file, own, reading.options().in(readAs, known), hashings, kept);
                checkColumns(file, open.rows(), Stream.concat(kept.stream(), Stream.ofNullable(own.time())), kind);
                for (Example row = sink.blank(); open.next(row); row = sink.blank()) {
                    sink.accept(row, open);
                    rows++;
                }
                sink.end(open);
                if (!file.partition().isEmpty() && !open.rows().isTable()) {
                    warn("the names of folders give columns only to tables, so "
                            + file.partition().keySet().stream()
                                    .map(UserText::quote)
                                    .toList() + " is not read");
                }
                report(file.name(), open);
            } catch (InvalidInputException | UnreadableInputException e) {
                throw new IOException(file.name() + ": " + e.getMessage(), e);
            }
        }
        if (rows == 0) {
            throw new IOException("there are no rows in "
                    + (files.isEmpty()
                            ? "the folder"
                            : files.stream().map(InputFile::name).collect(Collectors.joining(", "))));
        }
    }

    private void checkColumns(InputFile file, FileRows rows, Stream<String> needed, RowKind kind) {
        List<String> columns = rows.columns().stream().map(Field::fold).toList();
        Predicate<String> isMissing = field -> !columns.isEmpty() && !columns.contains(Field.fold(field));
        needed.filter(isMissing).findFirst().ifPresent(field -> {
            throw new InvalidInputException("there is no column " + UserText.quote(field)
                    + " among its features, which are "
                    + rows.columns().stream().limit(100).map(UserText::quote).collect(Collectors.joining(", ")));
        });
        reading.ignored().stream()
                .filter(field -> kind == RowKind.EXAMPLE)
                .filter(isMissing)
                .forEach(field -> warn(file.name() + " has no column " + UserText.quote(field) + " to ignore"));
        settings.stream()
                .flatMap(one -> one.features().crosses().stream())
                .flatMap(List::stream)
                .filter(isMissing)
                .forEach(field -> warn(file.name() + " has no column " + UserText.quote(field) + " to cross"));
    }

    private void report(String name, OpenFile file) {
        file.taps().columnWarnings("--ignore ").forEach(this::warn);
        file.rows().warnings().forEach(warning -> warn(name + ": " + warning));
        // The parts of a folder would each repeat what is wrong with a field.
        file.taps().valueWarnings().stream()
                .filter(warning -> advised.add(warning.replaceFirst("^[^:]*: (field '.*?'):.*;", "$1")))
                .forEach(warning -> warn(name + ": " + warning));
        if (file.skipped() > 0) {
            warn(name + ": skipped " + file.skipped() + " invalid rows");
            file.faults().forEach(fault -> warn(name + ": " + fault));
        }
    }
}
