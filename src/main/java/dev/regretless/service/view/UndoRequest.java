package dev.regretless.service.view;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.model.EventRange;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the body of an undo, which names a range by versions or by times, or else a file. */
public final class UndoRequest {
    /** The largest whole number that every JSON parser holds exactly. */
    private static final long MAX_VERSION = 1L << 53;

    private final EventRange range;
    private final boolean dryRun;

    public UndoRequest(Map<?, ?> document) {
        var options = new Options(document);
        dryRun = options.flag("dryRun", false);
        long versions =
                Stream.of("afterVersion", "throughVersion").filter(options::has).count();
        long times = Stream.of("from", "to").filter(options::has).count();
        long upload = options.has("upload")
                ? Long.parseLong(options.text("upload", "[1-9a-f][0-9a-f]{0,9}", "as the file's answer gave it"), 16)
                : 0;
        options.finish();
        if (upload == 0 ? versions + times != 2 || versions == 1 : times > 0 || !options.has("afterVersion")) {
            throw new InvalidInputException(
                    "name the range by afterVersion and throughVersion, by from and to, or by upload and afterVersion");
        }
        // A range leaves its start out, but "from" is inclusive.
        range = times == 0
                ? new EventRange(
                                false,
                                options.whole("afterVersion", 0, 0, MAX_VERSION),
                                options.whole("throughVersion", MAX_VERSION, 0, MAX_VERSION))
                        .only(upload)
                : new EventRange(true, epochMillis(options, "from") - 1, epochMillis(options, "to"));
        if (range.through() <= range.after()) {
            throw new InvalidInputException(
                    range.byTime() ? "to" : "throughVersion", "must come after the range's start");
        }
    }

    public EventRange range() {
        return range;
    }

    public boolean dryRun() {
        return dryRun;
    }

    private static long epochMillis(Options options, String key) {
        try {
            Instant time = OffsetDateTime.parse(options.raw(key, "").toString()).toInstant();
            return Math.max(0, time.toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw options.invalid(key, "must be a time with its zone, such as 2030-01-31T14:00:00Z");
        }
    }
}
