package dev.regretless.feature;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.DoubleStream;

/**
 * Reads a number from its decimal text, so that whole numbers of any length stay exact and rounding is decimal. It
 * holds the last number read, for one thread.
 */
public final class Decimal {
    /** Which spellings count as numbers. */
    public enum Syntax {
        /** Text that may well be an id: {@code 007}, {@code +1}, {@code .5} and {@code 287130e0} are not numbers. */
        STRICT,
        /** Text where a number is expected: any usual spelling. */
        LENIENT
    }

    private static final int EXACT_DIGITS = 15;
    private static final int MAX_EXPONENT_DIGITS = 3;
    private static final int FINE_DIGITS = 3;
    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    /** The number is ±digits × 10^exponent, and the digits have no zero at either end. */
    private byte[] digits = new byte[32];

    private int length;
    private int exponent;
    private boolean negative;
    private boolean plainInteger;
    private double value;

    /** Whether the text is a finite number. If so, the other methods describe it. */
    public boolean parse(byte[] text, int from, int to, Syntax syntax) {
        boolean strict = syntax == Syntax.STRICT;
        int at = from;
        negative = at < to && text[at] == '-';
        if (negative || (!strict && at < to && text[at] == '+')) {
            at++;
        }
        int wholeFrom = at;
        at = skipDigits(text, at, to);
        int wholeTo = at;
        boolean point = at < to && text[at] == '.';
        at = point ? skipDigits(text, at + 1, to) : at;
        int fractionTo = at;
        int wholeDigits = wholeTo - wholeFrom;
        int fractionDigits = point ? fractionTo - wholeTo - 1 : 0;
        if (wholeDigits + fractionDigits == 0) {
            return false;
        }
        boolean padded = wholeDigits > 1 && text[wholeFrom] == '0';
        if (strict && (wholeDigits == 0 || padded || (point && fractionDigits == 0))) {
            return false;
        }
        exponent = 0;
        if (at < to && !parseExponent(text, at, to, strict && !point)) {
            return false;
        }
        exponent -= fractionDigits;
        keepDigits(text, wholeFrom, fractionTo);
        plainInteger = wholeTo == to && !padded && text[from] != '+' && !(negative && length == 0);
        value = toDouble(text, from, to);
        return Double.isFinite(value);
    }

    public double value() {
        return value;
    }

    boolean isWhole() {
        return exponent >= 0;
    }

    /** The hash of a whole number's plain digits, or of any other number to three significant digits. */
    long fineHash(byte[] text, int from, int to) {
        if (plainInteger) {
            return Hashes.ofValue(text, from, to);
        }
        if (isWhole()) {
            String plain = length == 0 ? "0" : new String(digits, 0, length, US_ASCII) + "0".repeat(exponent);
            return Hashes.ofValue(negative && length > 0 ? "-" + plain : plain);
        }
        int kept = Math.min(length, FINE_DIGITS);
        long rounded = leading(kept);
        int scale = exponent + length - kept;
        if (length > kept) {
            int next = digits[kept] - '0';
            boolean aboveHalf = next > 5 || (next == 5 && length > kept + 1);
            rounded += aboveHalf || (next == 5 && rounded % 2 == 1) ? 1 : 0;
        }
        for (; rounded % 10 == 0; rounded /= 10) {
            scale++;
        }
        long signed = negative ? -rounded : rounded;
        return scale >= 0 ? Hashes.ofValue(signed + "0".repeat(scale)) : Hashes.pair(signed, scale);
    }

    private boolean parseExponent(byte[] text, int from, int to, boolean needsSign) {
        if ((text[from] != 'e' && text[from] != 'E') || from + 1 == to) {
            return false;
        }
        boolean signed = text[from + 1] == '-' || text[from + 1] == '+';
        int first = from + (signed ? 2 : 1);
        if ((needsSign && !signed) || first == to || to - first > MAX_EXPONENT_DIGITS) {
            return false;
        }
        for (int i = first; i < to; i++) {
            exponent = 10 * exponent + text[i] - '0';
        }
        exponent = text[from + 1] == '-' ? -exponent : exponent;
        return skipDigits(text, first, to) == to;
    }

    private void keepDigits(byte[] text, int from, int to) {
        if (digits.length < to - from) {
            digits = new byte[to - from];
        }
        length = 0;
        for (int i = from; i < to; i++) {
            if (text[i] != '.' && (length > 0 || text[i] != '0')) {
                digits[length++] = text[i];
            }
        }
        for (; length > 0 && digits[length - 1] == '0'; length--) {
            exponent++;
        }
        exponent = length == 0 ? 0 : exponent;
    }

    /** One operation on two exact doubles is correctly rounded (Clinger 1990), so most numbers need no string. */
    private double toDouble(byte[] text, int from, int to) {
        if (length > EXACT_DIGITS || Math.abs(exponent) >= POWERS_OF_TEN.length) {
            return Double.parseDouble(new String(text, from, to - from, US_ASCII));
        }
        double mantissa = (double) (negative ? -leading(length) : leading(length));
        return exponent >= 0 ? mantissa * POWERS_OF_TEN[exponent] : mantissa / POWERS_OF_TEN[-exponent];
    }

    private long leading(int count) {
        long number = 0;
        for (int i = 0; i < count; i++) {
            number = 10 * number + digits[i] - '0';
        }
        return number;
    }

    private static int skipDigits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    /** Returns the number that a text spells in the lenient syntax, or NaN. */
    public static double parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        var number = new Decimal();
        return number.parse(bytes, 0, bytes.length, Syntax.LENIENT) ? number.value() : Double.NaN;
    }
}
