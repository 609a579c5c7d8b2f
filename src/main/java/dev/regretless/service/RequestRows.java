package dev.regretless.service;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.RowFiles;
import dev.regretless.format.audit.ColumnListener;
import dev.regretless.format.audit.ValidatingRowReader;
import dev.regretless.format.jsonrows.JsonEvents;
import dev.regretless.format.jsonrows.JsonRow;
import dev.regretless.format.request.MessageRows;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.RowReader;
import dev.regretless.format.text.ChannelInput;
import dev.regretless.format.text.Compression;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.predict.ServingState;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a request's rows one at a time. Each is finished and checked, and the request's limits are enforced. */
final class RequestRows {
    /** A file is cut into records, so the limits of a request do not bind it. */
    private static final RequestLimits UNLIMITED = new RequestLimits(Integer.MAX_VALUE, 0, Long.MAX_VALUE);

    private final RowReader source;
    private final ValidatingRowReader reader;
    /** Null if nothing is audited and no column is a time, as in most requests. */
    private final @Nullable ColumnListener taps;

    private final RequestLimits limits;
    private long count;

    /** A request's body, with what its rows are and how they are to be read. */
    record Body(byte[] bytes, RowOptions options, RowKind kind) {}

    RequestRows(Body body, FeatureHasher hasher, ServingState model, ServiceLimits limits, int auditedRows)
            throws IOException {
        this.limits = body.options.format() instanceof RowFormat.Stored ? UNLIMITED : limits.request();
        String time = body.kind == RowKind.QUERY ? null : body.options.time();
        boolean isFile = !body.options.isJson() && !(body.options.format() instanceof RowFormat.Messages);
        if (isFile || time != null || body.options.timeFormat() != null) {
            hasher.readTimesAs(new EventTimes(body.options.timeFormat()));
        }
        // A feed's requests are too short to show the order of their dates, so only a file or a named column may.
        if (time != null || (isFile && body.kind != RowKind.IMPRESSION && body.kind != RowKind.CLICK)) {
            ColumnListener.allowLookAhead(hasher, time, scout -> open(body, scout, model, limits));
        }
        this.taps = time == null && auditedRows == 0 ? null : new ColumnListener(hasher, time, List.of(), auditedRows);
        this.source = open(body, hasher, model, limits);
        this.reader = new ValidatingRowReader(
                source,
                hasher,
                taps,
                body.kind == RowKind.CLICK
                        ? noFeatures -> {}
                        : model.predictor().settings()::check,
                body.options.skipInvalid() ? this.limits.events() : 0);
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

    ValidatingRowReader reader() {
        return reader;
    }

    /** Whether a blank row has been passed over, right after a good one has been read. */
    boolean hasPassedBlanks() {
        return source instanceof FileRows file && file.rowsRead() > reader.number();
    }

    long skipped() {
        return reader.skipped();
    }

    /** What was wrong with the first few skipped rows. */
    List<InvalidInputException> faults() {
        return reader.faults();
    }

    /** What the audit of the first rows has found. */
    List<String> warnings() {
        return taps == null
                ? source.warnings()
                : Stream.of(source.warnings(), taps.columnWarnings("ignore="), taps.valueWarnings())
                        .flatMap(List::stream)
                        .toList();
    }

    private static RowReader open(Body body, FeatureHasher hasher, ServingState model, ServiceLimits limits)
            throws IOException {
        RowOptions options = body.options;
        if (options.isJson()) {
            return new JsonEvents(
                    body.bytes, new JsonRow(hasher, options.columns().in(body.kind, ReadOptions.Context.NONE), true));
        } else if (options.format() instanceof RowFormat.Messages topic) {
            return new MessageRows(topic.messages(), options.columns(), hasher);
        } else if (options.format() instanceof RowFormat.Stored stored) {
            return open(stored, options, hasher);
        } else if (Compression.of(body.bytes) != null) {
            throw new InvalidInputException("the body is an archive within another; unpack it first");
        }
        RowFiles.Opened file = RowFiles.open(
                "",
                new ByteArrayInputStream(body.bytes),
                options.format() instanceof RowFormat.Lines lines ? lines.format() : null,
                options.charset());
        if ((body.kind == RowKind.IMPRESSION || body.kind == RowKind.CLICK) && file.format() != Format.JSONL) {
            throw new Refusal(
                    Reason.UNSUPPORTED_FORMAT, "impressions and clicks are application/json or application/x-ndjson");
        }
        if (file.format() == Format.CSV && options.columns().header() && isOneLine(body.bytes)) {
            throw new InvalidInputException(
                    "the table is one line, with no rows; curl -d drops line breaks, and --data-binary keeps them");
        }
        // A write may have fewer columns than earlier ones, and its label shows whether they have shifted.
        Predicate<String> learned = body.kind == RowKind.QUERY ? model::hasLearned : name -> false;
        var context = new ReadOptions.Context(options.noLabel(), learned, Map.of(), limits.bodyBytes());
        return RowFiles.reader(
                file.format(), file.bytes(), hasher, options.columns().in(body.kind, context));
    }

    /** Parquet is read from its end, which an archive does not allow. */
    private static RowReader open(RowFormat.Stored stored, RowOptions options, FeatureHasher hasher)
            throws IOException {
        RowFiles.Opened file =
                RowFiles.open(stored.name(), new ChannelInput(stored.file()), stored.format(), options.charset());
        if (file.format() != Format.PARQUET) {
            return RowFiles.reader(file.format(), file.bytes(), hasher, options.columns());
        } else if (Compression.of(new ChannelInput(stored.file()).readNBytes(Compression.HEAD_BYTES)) != null) {
            throw new InvalidInputException("it is Parquet within an archive; unpack it first");
        }
        return RowFiles.parquetReader(stored.file(), hasher, options.columns());
    }

    private static boolean isOneLine(byte[] body) {
        return body.length > 0 && IntStream.range(0, body.length).noneMatch(at -> body[at] == '\n' || body[at] == '\r');
    }
}
