package dev.regretless.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.format.request.Message;
import dev.regretless.format.request.MessageRows;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.predict.SourceSettings;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a request's rows.
 *
 * @param columns what a table's columns mean
 * @param skipInvalid whether a write passes over bad rows, instead of being refused whole
 * @param ignored the names of fields to drop
 * @param time the column of event times, if any
 * @param noLabel whether a table to be scored lacks the label's column
 * @param charset that of a file
 * @param warnings whether the rows are audited; if that is null, files are while it costs little
 */
public record RowOptions(
        RowFormat format,
        ReadOptions columns,
        boolean skipInvalid,
        List<String> ignored,
        @Nullable String time,
        @Nullable String timeFormat,
        boolean noLabel,
        Charset charset,
        @Nullable Boolean warnings) {
    /** The default options for a format. */
    public static RowOptions of(RowFormat format) {
        return of(format, UTF_8);
    }

    public static RowOptions of(RowFormat format, Charset charset) {
        return new RowOptions(format, ReadOptions.DEFAULT, false, List.of(), null, null, false, charset, null);
    }

    /** Those for the messages of a source. A bad one is passed over. */
    static RowOptions of(SourceSettings source, List<Message> messages) {
        return new RowOptions(
                new RowFormat.Messages(source, messages),
                MessageRows.optionsOf(source),
                true,
                source.ignored(),
                null,
                source.timeFormat(),
                false,
                UTF_8,
                false);
    }

    RowOptions skippingInvalid() {
        return new RowOptions(format, columns, true, ignored, time, timeFormat, noLabel, charset, warnings);
    }

    /** The same options, for a file of any size. */
    public RowOptions ofFile(SeekableByteChannel file, String name) {
        var stored = new RowFormat.Stored(file, name, format instanceof RowFormat.Lines lines ? lines.format() : null);
        return new RowOptions(stored, columns, skipInvalid, ignored, time, timeFormat, noLabel, charset, warnings);
    }

    /** The fields to drop. The time is one of them, unless the model has a kind for it. */
    List<String> droppedFrom(FeatureSettings features) {
        return time == null && columns.columns().isEmpty()
                ? ignored
                : Stream.of(
                                ignored.stream(),
                                columns.dottedColumns().stream(),
                                Stream.ofNullable(time).filter(it -> !features.declares(it)))
                        .flatMap(names -> names)
                        .toList();
    }

    boolean isJson() {
        return format instanceof RowFormat.JsonDocument;
    }
}
