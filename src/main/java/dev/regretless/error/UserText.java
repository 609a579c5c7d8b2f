package dev.regretless.error;

/** Makes text that a caller sent safe to show. */
public final class UserText {
    private static final int QUOTED_CHARS = 60;

    private UserText() {}

    /** A caller's text, made short and safe for a message, a log line or a terminal. */
    public static String quote(String text) {
        String shown = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
        return "'" + printable(shown) + "'";
    }

    /** The text with a question mark for each control character. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]", "?");
    }
}
