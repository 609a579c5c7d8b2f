package dev.regretless.service;

import dev.regretless.format.request.Message;
import dev.regretless.format.row.Format;
import dev.regretless.predict.SourceSettings;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format of the bytes that hold a request's rows. */
public sealed interface RowFormat {
    RowFormat JSON = new JsonDocument();
    RowFormat DETECTED = new Detected();

    /** One JSON document: a row, a list of rows or an auction. */
    record JsonDocument() implements RowFormat {}

    /** The messages of a source, which stand in place of a body. */
    record Messages(SourceSettings source, List<Message> messages) implements RowFormat {}

    /** A file of any size, which stands in place of a body. With no format, its name or its first line tells. */
    record Stored(
            SeekableByteChannel file, String name, @Nullable Format format) implements RowFormat {}

    /** A file with one row on each line, in a known format. */
    record Lines(Format format) implements RowFormat {}

    /** A file with one row on each line, whose format is detected from its first line. */
    record Detected() implements RowFormat {}
}
