package dev.regretless.feature;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of one input as epoch milliseconds. Whether 03/04/2026 has its day first is never guessed: a format
 * says so, or another of a file's dates shows it. For one thread, unless it is {@link #USUAL}.
 */
public final class EventTimes {
    /** Reads only what has one reading by itself, so that a feed cannot work until its month ends. */
    public static final EventTimes USUAL = new EventTimes(null);

    private static final String FORMS = "must be seconds or milliseconds since 1970, or ISO 8601 such as"
            + " 2026-01-31T12:00:00Z. For another form, say --time-format or timeFormat";
    private static final String DAY_FIRST = "day-first";
    private static final String MONTH_FIRST = "month-first";
    private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d{1,5})?E\\+\\d\\d");

    /** As seconds this would be the year 5138, and as milliseconds it is 1973. The finer units follow alike. */
    private static final double FIRST_MILLIS = 1e11;

    /** No time zone is further ahead than 14 hours, so local time that was sent without its zone is not refused. */
    private static final Duration MAX_AHEAD = Duration.ofHours(15);

    private static final long YEAR_2200 = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

    private final @Nullable TimePattern pattern;
    private @Nullable String format;

    /** Null unless a file's own dates may show their order. */
    private @Nullable Runnable lookAhead;

    private boolean lookingAhead;

    /** Takes {@code day-first}, {@code month-first}, a {@link TimePattern}, or null. */
    public EventTimes(@Nullable String format) {
        this.format = format;
        this.pattern = format == null || format.equals(DAY_FIRST) || format.equals(MONTH_FIRST)
                ? null
                : new TimePattern(format);
    }

    /** The format that was given, or that the dates have shown. */
    public @Nullable String format() {
        return format;
    }

    /** Starts a file. The action reads it again with this object, until there is a {@link #format}. */
    public void beginFile(Runnable readAgain) {
        lookAhead = readAgain;
    }

    /** Reads a time in any year. */
    public long anyTime(String key, String written) {
        String text = written.strip();
        double millis = pattern != null ? pattern.millis(text) : usualMillis(key, text);
        if (!(millis >= 0)) {
            throw invalid(key, text, format == null ? FORMS : "is no time in the format " + UserText.quote(format));
        }
        return Math.round(millis);
    }

    /** A time after 2200 is the digits of a date, or no time at all. */
    public long read(String key, String text) {
        long millis = anyTime(key, text);
        if (millis > YEAR_2200) {
            throw invalid(key, text, "would be after the year 2200; it " + FORMS);
        }
        return millis;
    }

    /** Reads the time of an event, which cannot have happened long after {@code now}. */
    public long ofEvent(String key, String text, long now) {
        long millis = anyTime(key, text);
        if (millis > now + MAX_AHEAD.toMillis()) {
            throw invalid(key, text, "is more than " + MAX_AHEAD.toHours() + " hours in the future; it " + FORMS);
        }
        return millis;
    }

    private double usualMillis(String key, String text) {
        if (text.indexOf('E') > 0 && ROUNDED.matcher(text).matches()) {
            throw invalid(key, text, "has been rounded by a spreadsheet; save the column as whole numbers");
        }
        double number = Decimal.parse(text);
        if (!Double.isNaN(number)) {
            double aMilli = number < 1e3 * FIRST_MILLIS ? 1 : number < 1e6 * FIRST_MILLIS ? 1e3 : 1e6;
            return number < FIRST_MILLIS ? 1000 * number : number / aMilli;
        }
        double ordered = inKnownOrder(text);
        double certain = Double.isNaN(ordered) ? DateTexts.millis(text, DateTexts.CERTAIN) : ordered;
        return Double.isNaN(certain) && format == null ? inUnknownOrder(key, text) : certain;
    }

    private double inKnownOrder(String text) {
        return format == null
                ? Double.NaN
                : DateTexts.millis(text, format.equals(DAY_FIRST) ? DateTexts.DAY_FIRST : DateTexts.MONTH_FIRST);
    }

    private double inUnknownOrder(String key, String text) {
        double dayFirst = DateTexts.millis(text, DateTexts.DAY_FIRST);
        double monthFirst = DateTexts.millis(text, DateTexts.MONTH_FIRST);
        boolean tells = lookAhead != null && Double.isNaN(DateTexts.millis(text, DateTexts.SHORT_YEAR_FIRST));
        if (tells && Double.isNaN(dayFirst) != Double.isNaN(monthFirst)) {
            format = Double.isNaN(dayFirst) ? MONTH_FIRST : DAY_FIRST;
        } else if (lookingAhead || (Double.compare(dayFirst, monthFirst) == 0 && (tells || Double.isNaN(dayFirst)))) {
            return dayFirst;
        } else if (lookAhead != null) {
            Runnable once = lookAhead;
            lookAhead = () -> {};
            lookingAhead = true;
            once.run();
            lookingAhead = false;
        }
        if (format == null) {
            throw invalid(
                    key,
                    text,
                    "has its day, month and year in an order that is not known; say day-first,"
                            + " month-first or a pattern, as --time-format or timeFormat");
        }
        return inKnownOrder(text);
    }

    private static InvalidInputException invalid(String key, String text, String reason) {
        return new InvalidInputException(key, UserText.quote(text) + " " + reason);
    }
}
