package dev.regretless.format.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings and the rules of {@code clicks} and {@code impressions}, which stand in place of a label. */
public final class Counts {
    public static final String CLICKS = "clicks";
    public static final String IMPRESSIONS = "impressions";

    /** Digits in groups of three, or of two as in India. */
    private static final Pattern GROUPED =
            Pattern.compile("([1-9]\\d{0,2}([.,'’\\h])(\\d{2,3}\\2){0,4}\\d{3})((?!\\2)[.,]0+)?");

    private Counts() {}

    /**
     * Reads a whole number in any usual spelling, such as {@code 12}, {@code 12.0}, {@code 1,200} or {@code 1.2E+06}.
     */
    public static int parse(String field, String written, Dialect dialect) {
        String text = written.strip();
        boolean isShort = text.length() < "1,000".length();
        byte[] bytes = (isShort ? text : ungrouped(field, text, dialect))
                .replace(',', dialect.hasDecimalCommas() ? '.' : ',')
                .getBytes(UTF_8);
        var number = new Decimal();
        if (!number.parse(bytes, 0, bytes.length, Decimal.Syntax.LENIENT)) {
            throw invalid(field, text, "is not a count");
        } else if (number.value() < 0) {
            throw invalid(field, text, "is negative, which a count cannot be");
        } else if (number.value() > Example.MAX_IMPRESSIONS) {
            throw invalid(field, text, "is past the limit for a count, " + Example.MAX_IMPRESSIONS);
        } else if (number.value() != Math.rint(number.value())) {
            throw invalid(field, text, "is not a whole number, which a count must be");
        }
        return (int) number.value();
    }

    private static String ungrouped(String field, String text, Dialect dialect) {
        Matcher grouped = GROUPED.matcher(text);
        if (!grouped.matches()) {
            return text;
        }
        char mark = grouped.group(2).charAt(0);
        boolean mayBeDecimal = grouped.group(3) == null && grouped.group(4) == null;
        if (mayBeDecimal && dialect.decimal() == null && (mark == '.' || (mark == ',' && dialect.hasDecimalCommas()))) {
            throw invalid(
                    field, text, "may have thousands or decimals; name the decimal mark with --decimal or ?decimal=");
        }
        return mayBeDecimal && Objects.equals(dialect.decimal(), mark)
                ? text
                : grouped.group(1).replace(grouped.group(2), "");
    }

    private static InvalidInputException invalid(String field, String text, String reason) {
        return new InvalidInputException(field, UserText.quote(text) + " " + reason);
    }
}
