package dev.regretless.feature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.LongStream;

/**
 * The fast path for values. Nearly every value is a short word or a whole number. As a {@link ShortText}, it is both
 * hashed and classified eight bytes at a time. No branch depends on a single character, since in a hexadecimal id the
 * processor cannot guess where the digits end. It holds the last value read, for one thread.
 */
final class PlainValue {
    private static final int WORD = Long.BYTES;
    private static final long EACH = 0x0101010101010101L;
    private static final long TOP_BITS = EACH << 7;

    private static final long LOWER_CASE = 0x20 * EACH;
    private static final long TRUE = 0x2020202065757274L;
    private static final long FALSE = 0x20202065736c6166L;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> 10 * power).limit(WORD).toArray();

    private final byte[] padded = new byte[ShortText.MAX_BYTES + 1];
    private long hash;
    private long count;

    /**
     * Returns false for any value that needs a closer look: other numbers, booleans, spaces, and long or wide text. It
     * does so too near the end of the array, since it reads 16 bytes.
     */
    boolean read(byte[] text, int from, int length) {
        return length <= ShortText.MAX_BYTES
                && text.length - from > ShortText.MAX_BYTES
                && read(ShortText.low(text, from, length), ShortText.high(text, from, length), length);
    }

    boolean read(String text) {
        if (text.isEmpty() || text.length() > ShortText.MAX_BYTES) {
            return false;
        }
        byte[] bytes = text.getBytes(UTF_8);
        System.arraycopy(bytes, 0, padded, 0, Math.min(bytes.length, padded.length));
        return read(padded, 0, bytes.length);
    }

    private boolean read(long low, long high, int length) {
        long inLow = ShortText.lowMask(length) & TOP_BITS;
        long unusual = (low & TOP_BITS) | (spaces(low) & inLow);
        long nonDigits = nonDigits(low) & inLow;
        long letters = letters(low) & inLow;
        if (length > WORD) {
            long inHigh = ShortText.highMask(length) & TOP_BITS;
            unusual |= (high & TOP_BITS) | (spaces(high) & inHigh);
            nonDigits |= nonDigits(high) & inHigh;
            letters |= letters(high) & inHigh;
        }
        if (unusual != 0) {
            return false;
        }
        hash = Hashes.ofWords(low, high, length);
        count = -1;
        if (letters != 0) {
            return (low | LOWER_CASE) != TRUE && (low | LOWER_CASE) != FALSE;
        } else if (nonDigits != 0) {
            return false;
        }
        count = length <= WORD
                ? number(low, length)
                : number(low, WORD) * POWERS_OF_TEN[length - WORD] + number(high, length - WORD);
        return length == 1 || (byte) low != '0';
    }

    /** The same as {@link Hashes#ofValue} of its text. */
    long hash() {
        return hash;
    }

    /** The number that it spells, or −1 for a word. */
    long count() {
        return count;
    }

    /** This and the next three return a word in which a byte's top bit says whether the byte is such a one. */
    private static long atLeast(long ascii, int least) {
        return ascii + (0x80 - least) * EACH;
    }

    private static long spaces(long ascii) {
        return ~atLeast(ascii, ' ' + 1);
    }

    private static long nonDigits(long ascii) {
        return ~atLeast(ascii, '0') | atLeast(ascii, '9' + 1);
    }

    /** No number has a letter, which here is any character but E, e and those from + to 9. */
    private static long letters(long ascii) {
        long notE = atLeast((ascii | LOWER_CASE) ^ ('e' * EACH), 1);
        return (~atLeast(ascii, '+') | atLeast(ascii, '9' + 1)) & notE;
    }

    /** Reads up to eight digits, by joining them in pairs, then in fours, and then all. */
    private static long number(long ascii, int length) {
        long digits = (ascii & (0x0f * EACH)) << (Byte.SIZE * (WORD - length));
        digits = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        digits = (digits * 100 + (digits >>> 16)) & 0x0000ffff0000ffffL;
        return (digits * 10_000 + (digits >>> 32)) & 0xffffffffL;
    }
}
