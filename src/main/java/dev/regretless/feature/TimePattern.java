package dev.regretless.feature;

import dev.regretless.input.InvalidInputException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A way to write times that a user has given, as a pattern of Java's or of strftime's. */
final class TimePattern {
    private static final Pattern STRFTIME_PART = Pattern.compile("%-?(.)|([a-zA-Z]+)");
    private static final String STRFTIME_LETTERS = "YymdHIMSfpbBaAzZ";

    /** An offset is left to what follows the pattern, which takes it with or without its colon. */
    private static final List<String> JAVA_LETTERS =
            List.of("yyyy yy MM dd HH hh mm ss SSSSSS a MMM MMMM EEE EEEE [] z".split(" "));

    private final DateTimeFormatter format;

    /** @throws InvalidInputException if it is no pattern */
    TimePattern(String pattern) {
        try {
            format = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .parseLenient()
                    .appendPattern(pattern.contains("%") ? fromStrftime(pattern) : pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new InvalidInputException(
                    "timeFormat", "must be day-first, month-first, or a pattern such as dd/MM/yyyy HH:mm or %d/%m/%Y");
        }
    }

    private static String fromStrftime(String pattern) {
        return STRFTIME_PART
                .matcher(pattern)
                .replaceAll(part -> part.group(1) == null
                        ? "'" + part.group(2) + "'"
                        : JAVA_LETTERS.get(STRFTIME_LETTERS.indexOf(part.group(1))));
    }

    /** Returns epoch milliseconds, or NaN. A time of day in a usual form may follow what the pattern covers. */
    double millis(String text) {
        try {
            var end = new ParsePosition(0);
            TemporalAccessor read = format.parse(text, end);
            String rest = text.substring(end.getIndex());
            if (read.query(TemporalQueries.zone()) != null) {
                return !rest.isEmpty()
                        ? Double.NaN
                        : (double) Instant.from(read).toEpochMilli();
            }
            // An hour of the clock with no AM or PM gives no time of day, and is refused.
            boolean hasClock =
                    read.isSupported(ChronoField.HOUR_OF_AMPM) || read.isSupported(ChronoField.MINUTE_OF_HOUR);
            return DateTexts.millis(
                    LocalDate.from(read) + (hasClock ? "T" + LocalTime.from(read) : "") + rest, DateTexts.CERTAIN);
        } catch (DateTimeException | ArithmeticException e) {
            return Double.NaN;
        }
    }
}
