package dev.regretless.format.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.regex.Pattern;

/** The spellings of a label. */
public final class Labels {
    public static final String FIELD = "label";

    private static final String ZERO_FRACTION_AND_EXPONENT = "([.,]0+)?(e[-+]?0+)?";
    /** With the words in which spreadsheets in some other languages save a boolean. */
    private static final String TRUE = "true|t|yes|y|on|wahr|vrai|verdadero|verdadeiro|vero|waar";

    private static final String FALSE = "false|f|no|n|off|falsch|faux|falso|onwaar";
    private static final Pattern CLICK = Pattern.compile("(?i)\\+?1" + ZERO_FRACTION_AND_EXPONENT + "|" + TRUE);
    private static final Pattern NO_CLICK =
            Pattern.compile("(?i)[-+]?0([.,]0+)?(e[-+]?\\d+)?|-1" + ZERO_FRACTION_AND_EXPONENT + "|" + FALSE);

    private Labels() {}

    public static boolean isLabel(String text) {
        return CLICK.matcher(text).matches() || NO_CLICK.matcher(text).matches();
    }

    /** Whether the text is a label that could hardly be meant as anything else. */
    public static boolean isUsualLabel(String text) {
        return isLabel(text) && text.matches("(?i)[-+\\d].*|true|false|yes|no");
    }

    /** Whether some UTF-8 means a click. The usual spellings make no string. */
    public static boolean parse(String field, byte[] text, int from, int to) {
        if (to - from == 1 && (text[from] | 1) == '1') {
            return text[from] == '1';
        }
        boolean minusOne = to - from == 2 && text[from] == '-' && text[from + 1] == '1';
        return !minusOne && parse(field, new String(text, from, to - from, UTF_8));
    }

    /** Whether the text means a click. */
    public static boolean parse(String field, String text) {
        if (text.equals("0") || text.equals("-1") || text.equals("1")) {
            return text.equals("1");
        }
        if (!isLabel(text.strip())) {
            String shown = text.isBlank() ? "an empty value" : UserText.quote(text);
            throw new InvalidInputException(
                    field, shown + " is not a label; use 1, true or yes for a click, and 0, -1, false or no for none");
        }
        return CLICK.matcher(text.strip()).matches();
    }
}
