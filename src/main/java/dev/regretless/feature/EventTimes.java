package dev.regretless.feature;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads the time at which an event happened. */
public final class EventTimes {
    private static final String FORMS =
            "must be seconds or milliseconds since 1970, or ISO 8601 such as 2026-01-31T12:00:00Z";

    /** As seconds this would be the year 5138, and as milliseconds it is 1973. */
    private static final double FIRST_MILLIS = 1e11;

    /** No time zone is further ahead than 14 hours, so local time that was sent without its zone is not refused. */
    private static final Duration MAX_AHEAD = Duration.ofHours(15);

    private static final long YEAR_2200 = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();
    private static final int DATE_LENGTH = "2026-01-31".length();
    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .appendPattern("[ ]")
            // When lenient, this one pattern takes +02, +0200 and +02:00.
            .parseLenient()
            .appendOffset("+HH", "Z")
            .optionalEnd()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private EventTimes() {}

    /** Returns epoch milliseconds. A time with no zone is UTC. */
    public static long parse(String key, String text) {
        double millis = toMillis(text.strip());
        if (!(millis >= 0)) {
            throw new InvalidInputException(key, FORMS);
        }
        return Math.round(millis);
    }

    /** The same, for an event, which cannot have happened long after {@code now}. */
    public static long parse(String key, String text, long now) {
        long millis = parse(key, text);
        if (millis > (now + MAX_AHEAD.toMillis())) {
            throw new InvalidInputException(
                    key, "is more than " + MAX_AHEAD.toHours() + " hours in the future; it " + FORMS);
        }
        return millis;
    }

    /** The same for a time in any year. One after 2200 is in another unit, or is the digits of a date. */
    public static long parseUpTo2200(String key, String text) {
        long millis = parse(key, text);
        if (millis > YEAR_2200) {
            throw new InvalidInputException(key, UserText.quote(text) + " would be after the year 2200; it " + FORMS);
        }
        return millis;
    }

    /** Returns NaN for text in none of the forms. */
    private static double toMillis(String text) {
        double number = Decimal.parse(text);
        if (!Double.isNaN(number)) {
            return number < FIRST_MILLIS ? 1000 * number : number;
        }
        try {
            // Databases print a space in place of the T, as RFC 3339 allows, and some end with " UTC".
            String iso = text.indexOf(' ') == DATE_LENGTH ? text.replaceFirst(" ", "T") : text;
            return (double) OffsetDateTime.parse(iso.replace(" UTC", "Z").replace('/', '-'), ISO)
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            return Double.NaN;
        }
    }
}
