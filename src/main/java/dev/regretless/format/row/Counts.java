package dev.regretless.format.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.regex.Pattern;

/** The spellings and the rules of {@code clicks} and {@code impressions}, which stand in place of a label. */
public final class Counts {
    public static final String CLICKS = "clicks";
    public static final String IMPRESSIONS = "impressions";

    /** Digits in groups of three. Reading {@code 1,000} as one with three decimals would go unnoticed. */
    private static final Pattern GROUPED =
            Pattern.compile("[1-9]\\d{0,2}(([,'\\h]\\d{3}){1,5}(\\.0+)?|(\\.\\d{3}){2,5})");

    private static final Pattern GROUPED_BY_A_POINT = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}(,0+)?");

    private Counts() {}

    /**
     * Reads a whole number in any usual spelling, such as {@code 12}, {@code 12.0} or {@code 1.2E+06}.
     *
     * @param decimalComma whether a comma is the decimal mark, and so a point may separate thousands
     */
    public static int parse(String field, String written, boolean decimalComma) {
        String text = written.strip();
        if (text.isEmpty()) {
            throw new InvalidInputException(field, "an empty value is not a count; write 0 for none");
        }
        if (GROUPED.matcher(text).matches()
                || (decimalComma && GROUPED_BY_A_POINT.matcher(text).matches())) {
            throw invalid(field, text, "is not a plain count; save it without thousands separators");
        }
        byte[] bytes = (decimalComma ? text.replace(',', '.') : text).getBytes(UTF_8);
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

    /** Gives a row its counts. With no impressions it has no label, and so is not learned. */
    public static void set(Example row, String clicksField, int clicks, int impressions) {
        if (clicks > impressions) {
            throw new InvalidInputException(
                    clicksField, "there are more clicks (" + clicks + ") than impressions (" + impressions + ")");
        }
        row.setCounts(clicks, impressions);
    }

    private static InvalidInputException invalid(String field, String text, String reason) {
        return new InvalidInputException(field, UserText.quote(text) + " " + reason);
    }
}
