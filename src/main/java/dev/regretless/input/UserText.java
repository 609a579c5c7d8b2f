package dev.regretless.input;

import java.math.BigDecimal;

/** Makes text that a caller sent safe to show. */
public final class UserText {
    private static final int QUOTED_CHARS = 60;

    private UserText() {}

    /** Shortens and quotes a caller's text, so that it is safe in a message, a log line or a terminal. */
    public static String quote(String text) {
        String shown = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
        return "'" + printable(shown) + "'";
    }

    /** Replaces each control character with a question mark. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]", "?");
    }

    /**
     * Writes a number with no exponent and no trailing zeros. Times in features are read from it, so it never changes.
     */
    public static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
