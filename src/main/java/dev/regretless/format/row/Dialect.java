package dev.regretless.format.row;

import dev.regretless.input.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * What a caller has said of how a table is written.
 *
 * @param header whether its first row names its columns
 * @param separator null if its first rows are to tell
 * @param decimal its decimal mark, or null. That is then a comma between semicolons, and otherwise a point.
 */
public record Dialect(
        boolean header,
        @Nullable Character separator,
        @Nullable Character decimal) {
    public static final Dialect USUAL = new Dialect(true, null, null);

    /** For a format whose numbers are typed. */
    public static final Dialect TYPED = new Dialect(true, null, '.');

    /** Takes the options as a caller spells them. */
    public static Dialect of(boolean header, @Nullable String separator, @Nullable String decimal) {
        String mark = "tab".equals(separator) || "\\t".equals(separator) ? "\t" : separator;
        if (mark != null && !mark.matches("[\\t -~&&[^\"\\\\]]")) {
            throw new InvalidInputException("separator", "must be one ASCII character that is no quote, or tab");
        } else if (decimal != null && !decimal.matches("[.,]")) {
            throw new InvalidInputException("decimal", "must be a point or a comma");
        }
        return new Dialect(header, mark == null ? null : mark.charAt(0), decimal == null ? null : decimal.charAt(0));
    }

    public boolean hasDecimalCommas() {
        return decimal == null ? separator != null && separator == ';' : decimal == ',';
    }
}
