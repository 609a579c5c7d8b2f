package dev.regretless.feature;

import java.util.stream.IntStream;

/**
 * The fast path for values. Nearly every value is a short word or a whole number, and one pass over its characters both
 * classifies and hashes it. The pass has no branch, since in a hexadecimal id the processor cannot guess where the
 * digits end. It holds the last value read, for one thread.
 */
final class PlainValue {
    private static final int DIGIT = 1;

    /** The characters other than digits that may occur in a number. */
    private static final int MARK = 2;

    private static final int LETTER = 4;
    private static final int SPACE = 8;
    private static final int ASCII = 128;
    private static final int[] KINDS =
            IntStream.range(0, ASCII).map(PlainValue::kind).toArray();

    private static final long LOWER_CASE = 0x2020202020L;
    private static final long TRUE = 0x2065757274L;
    private static final long FALSE = 0x65736c6166L;

    private long hash;
    private long count;

    /** Returns false for any value that needs a closer look: other numbers, booleans, spaces, and long or wide text. */
    boolean read(char[] chars, int from, int length) {
        if (length > Hashes.SHORT_BYTES) {
            return false;
        }
        int kinds = 0;
        int all = 0;
        long low = 0;
        long high = 0;
        for (int at = from + length - 1; at >= from; at--) {
            char c = chars[at];
            kinds |= KINDS[c & (ASCII - 1)];
            all |= c;
            high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
            low = (low << Byte.SIZE) | c;
        }
        if (all >= ASCII) {
            return false;
        }
        hash = Hashes.ofWords(low, high, length);
        if (kinds == DIGIT) {
            long number = 0;
            for (int at = from; at < from + length; at++) {
                number = 10 * number + chars[at] - '0';
            }
            count = number;
            return length == 1 || chars[from] != '0';
        }
        count = -1;
        return (kinds & (LETTER | SPACE)) == LETTER && (low | LOWER_CASE) != TRUE && (low | LOWER_CASE) != FALSE;
    }

    /** The same as {@link Hashes#ofValue} of its text. */
    long hash() {
        return hash;
    }

    /** The number that it spells, or −1 for a word. */
    long count() {
        return count;
    }

    private static int kind(int c) {
        if (c >= '0' && c <= '9') {
            return DIGIT;
        }
        return c <= ' ' ? SPACE : "+-.eE".indexOf(c) >= 0 ? MARK : LETTER;
    }
}
