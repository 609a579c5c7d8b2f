package dev.regretless.feature;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The usual ways to write a date, with or without its time of day. One with no zone is UTC. */
final class DateTexts {
    private static final String DAY = "(?<day>\\d{1,2})";
    private static final String MONTH = "(?<month>\\d{1,2})";
    private static final String NAMED_MONTH = "(?<month>[a-z]{3,9})";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
    private static final String WEEKDAY = "(?:[a-z]{3,9},? )?";
    private static final String CLOCK = "(?:(?:T|:|,?\\h+)(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
            + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?\\h?(?<half>[AP]M)?"
            + "\\h?(?:Z|UTC|GMT)?(?<zone>[-+]\\d\\d(?::?\\d\\d){0,2})?(?: UTC)?)?";

    /** Each has one reading. Points are written only where the day comes first. */
    static final List<Pattern> CERTAIN = List.of(
            form("(?<year>\\d{4})[-/.]" + MONTH + "[-/.]" + DAY),
            form(DAY + "\\." + MONTH + "\\.(?<year>\\d{4})"),
            form(WEEKDAY + DAY + "[-/ ]" + NAMED_MONTH + "[-/ ]" + YEAR),
            form(WEEKDAY + NAMED_MONTH + " " + DAY + ",? " + YEAR));

    static final List<Pattern> DAY_FIRST = List.of(form(DAY + "[-/.]" + MONTH + "[-/.]" + YEAR));
    static final List<Pattern> MONTH_FIRST = List.of(form(MONTH + "[-/.]" + DAY + "[-/.]" + YEAR));

    /** It is read only by a pattern, but puts the other two in doubt. */
    static final List<Pattern> SHORT_YEAR_FIRST = List.of(form("(?<year>\\d\\d)[-/.]" + MONTH + "[-/.]" + DAY));

    private DateTexts() {}

    private static Pattern form(String date) {
        return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
    }

    /** Returns epoch milliseconds, or NaN if the text has none of the forms or is no real time. */
    static double millis(String text, List<Pattern> forms) {
        for (Pattern form : forms) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                try {
                    return millis(parts);
                } catch (DateTimeException noSuchTime) {
                    return Double.NaN;
                }
            }
        }
        return Double.NaN;
    }

    private static double millis(Matcher parts) {
        int year = number(parts, "year");
        year += parts.group("year").length() > 2 ? 0 : year < 70 ? 2000 : 1900;
        int hour = number(parts, "hour");
        if (parts.group("half") != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
        }
        long seconds = LocalDate.of(year, month(parts.group("month")), number(parts, "day"))
                .atTime(hour, number(parts, "minute"), number(parts, "second"))
                .toEpochSecond(ZoneOffset.of(requireNonNullElse(parts.group("zone"), "Z")));
        String fraction = parts.group("fraction");
        return 1000.0 * (double) seconds + (fraction == null ? 0 : Integer.parseInt(fraction + "00", 0, 3, 10));
    }

    private static int number(Matcher parts, String name) {
        return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
    }

    private static int month(String text) {
        return text.length() <= 2
                ? Integer.parseInt(text)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .mapToInt(Month::getValue)
                        .sum();
    }
}
