package dev.regretless.service;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.FileRows;
import dev.regretless.format.Format;
import dev.regretless.format.JsonEvents;
import dev.regretless.format.ReadOptions;
import dev.regretless.format.RequestLimits;
import dev.regretless.format.RowKind;
import dev.regretless.format.RowReader;
import dev.regretless.format.ValidatingRowReader;
import dev.regretless.predict.ModelSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Reads a request's rows one at a time. Each is finished and checked, and the request's limits are enforced. */
final class RequestRows {
    private final ValidatingRowReader reader;
    private final RequestLimits limits;
    private final List<String> columns;
    private long count;

    RequestRows(
            byte[] body,
            RowOptions options,
            RowKind kind,
            FeatureHasher hasher,
            ModelSettings settings,
            RequestLimits limits)
            throws IOException {
        this.limits = limits;
        RowReader source = open(body, options, kind, hasher);
        this.columns = source instanceof FileRows file ? file.columns() : List.of();
        this.reader = new ValidatingRowReader(
                source,
                hasher,
                kind == RowKind.CLICK ? noFeatures -> {} : settings::check,
                options.skipInvalid() ? limits.events() : 0);
    }

    /** Reads the next good row, and returns false at the end. */
    boolean next(Example into) throws IOException {
        if (!reader.next(into)) {
            return false;
        }
        limits.checkEvents(++count + reader.skipped());
        limits.checkFeatures(reader.features());
        return true;
    }

    /** How many good rows have been read. */
    long count() {
        return count;
    }

    /** The number of the row that was read last, from 1, with the bad ones counted. */
    long number() {
        return count + reader.skipped();
    }

    /** A table's columns of features. */
    List<String> columns() {
        return columns;
    }

    long skipped() {
        return reader.skipped();
    }

    /** What was wrong with the first few skipped rows. */
    List<InvalidInputException> faults() {
        return reader.faults();
    }

    private static RowReader open(byte[] body, RowOptions options, RowKind kind, FeatureHasher hasher)
            throws IOException {
        if (options.isJson()) {
            return new JsonEvents(body, hasher, kind);
        }
        var text = new ByteArrayInputStream(body);
        Format format = options.format() instanceof RowFormat.Lines lines ? lines.format() : Format.of("", text);
        if ((kind == RowKind.IMPRESSION || kind == RowKind.CLICK) && format != Format.JSONL) {
            throw new Refusal(
                    Reason.UNSUPPORTED_FORMAT, "impressions and clicks are application/json or application/x-ndjson");
        }
        if (format == Format.CSV && options.header() && isOneLine(body)) {
            throw new InvalidInputException(
                    "the table is one line, with no rows; curl -d drops line breaks, and --data-binary keeps them");
        }
        return format.reader(
                text,
                hasher,
                new ReadOptions(
                        kind, options.label(), options.counts(), options.id(), options.weight(), options.header()));
    }

    private static boolean isOneLine(byte[] body) {
        return body.length > 0 && IntStream.range(0, body.length).noneMatch(at -> body[at] == '\n' || body[at] == '\r');
    }
}
