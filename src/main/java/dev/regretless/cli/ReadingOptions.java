package dev.regretless.cli;

import dev.regretless.cli.replay.FileOptions;
import dev.regretless.cli.replay.OutcomeColumns;
import dev.regretless.feature.EventTimes;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code replay} that say how files are read. */
final class ReadingOptions {
    @Option(
            names = "--label",
            paramLabel = "COLUMN",
            description = "The label's column, if it has none of the usual names.")
    @Nullable
    String label;

    @Option(names = "--clicks", paramLabel = "COLUMN", description = "A column of click counts, in place of a label.")
    @Nullable
    String clicks;

    @Option(names = "--impressions", paramLabel = "COLUMN", description = "The column that says in how many showings.")
    @Nullable
    String impressions;

    @Option(
            names = "--id",
            paramLabel = "COLUMN",
            description = "A column of event ids; a repeated id is learned once.")
    @Nullable
    String id;

    @Option(names = "--weight", paramLabel = "COLUMN", description = "A column of weights.")
    @Nullable
    String weight;

    @Option(names = "--ignore", paramLabel = "FIELD", split = ",", description = "Fields to leave out.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, jsonl, vw, libsvm or parquet, if the name and first line mislead.")
    @Nullable
    Format format;

    @Option(names = "--no-header", description = "The table has no header, and its first column is the label.")
    boolean noHeader;

    @Option(names = "--skip-invalid", description = "Count bad rows and go on.")
    boolean skipInvalid;

    @Option(
            names = "--no-label",
            description = "The rows have no label, and are only scored. With --test, that file's rows.")
    boolean noLabel;

    @Option(
            names = "--time",
            paramLabel = "COLUMN",
            description = "A column of times. It is no feature, unless it has a kind.")
    @Nullable
    String time;

    @Option(
            names = "--outcome-time",
            paramLabel = "COLUMN",
            description = "When the click or conversion came, and empty for none. It gives the label and its delay.")
    @Nullable
    String outcomeTime;

    @Option(names = "--value", paramLabel = "COLUMN", description = "What the click or conversion was worth.")
    @Nullable
    String value;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as windows-1252 or UTF-16, if it is not UTF-8.")
    String encoding = "UTF-8";

    @Option(names = "--separator", paramLabel = "CHAR", description = "A table's separator, or tab, if it is in doubt.")
    @Nullable
    String separator;

    @Option(names = "--decimal", paramLabel = "CHAR", description = "A table's decimal mark, if 1.200 is in doubt.")
    @Nullable
    String decimal;

    @Option(
            names = "--time-format",
            paramLabel = "FORMAT",
            description = "day-first, month-first, or a pattern such as dd/MM/yyyy HH:mm.")
    @Nullable
    String timeFormat;

    /**
     * Returns what the options say.
     *
     * @throws InvalidInputException if they do not go together
     */
    FileOptions reading() {
        Charset charset;
        try {
            charset = Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    UserText.quote(encoding) + " is no known encoding; try windows-1252 or UTF-16");
        }
        var given = new HashMap<String, @Nullable String>();
        given.put("label", label);
        given.put("clicks", clicks);
        given.put("impressions", impressions);
        given.put("id", id);
        given.put("weight", weight);
        given.put("separator", separator);
        given.put("decimal", decimal);
        ReadOptions options = ReadOptions.of(given, !noHeader);
        return new FileOptions(
                format == null && separator != null ? Format.CSV : format,
                charset,
                options,
                ignored,
                time,
                new EventTimes(timeFormat).format(),
                new OutcomeColumns(outcomeTime, value),
                skipInvalid);
    }
}
