package dev.regretless.feature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;

/** The hashes that logs and snapshots hold. They are part of the stored format and never change. No key or id is 0. */
public final class Hashes {
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    /**
     * These constants are XORed into the text before a multiplication. Each has a byte that never occurs in UTF-8, so
     * no text can make a factor 0.
     */
    private static final long LOW_SALT = 0x243f6a88ffa308d3L;

    private static final long HIGH_SALT = 0xa4093822fe9f31d1L;

    private Hashes() {}

    public static long of(byte[] bytes, int from, int to) {
        return nonZero(HASHER.hashBytesToLong(bytes, from, to - from));
    }

    /**
     * Hashes a feature's value, which is then combined with its field by {@link #pair}. It is fastest if 16 bytes can
     * be read from the value's start.
     */
    static long ofValue(byte[] bytes, int from, int to) {
        if (to - from > ShortText.MAX_BYTES) {
            return of(bytes, from, to);
        }
        return bytes.length - from > ShortText.MAX_BYTES
                ? ofShort(bytes, from, to - from)
                : ofShort(Arrays.copyOfRange(bytes, from, from + ShortText.MAX_BYTES + 1), 0, to - from);
    }

    static long ofValue(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return ofValue(bytes, 0, bytes.length);
    }

    private static long ofShort(byte[] bytes, int from, int length) {
        return ofWords(ShortText.low(bytes, from, length), ShortText.high(bytes, from, length), length);
    }

    /**
     * Hashes a short text, given as two little-endian words padded with zeros. As in wyhash, the result is the XOR of
     * the two halves of a 128-bit product.
     */
    static long ofWords(long low, long high, int length) {
        long first = low ^ LOW_SALT;
        long second = high ^ HIGH_SALT ^ ((long) length << 56);
        return (first * second) ^ Math.multiplyHigh(first, second);
    }

    public static long of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return of(bytes, 0, bytes.length);
    }

    /** A hash of an ordered pair, by the finaliser of SplitMix64. */
    public static long pair(long first, long second) {
        long h = first * 0x9e3779b97f4a7c15L + second;
        h = (h ^ (h >>> 30)) * 0xbf58476d1ce4e5b9L;
        h = (h ^ (h >>> 27)) * 0x94d049bb133111ebL;
        return nonZero(h ^ (h >>> 31));
    }

    /** Returns a number from 0 up to 1 that an id decides. Each salt gives an independent one. */
    public static double uniform(long id, long salt) {
        return (double) (pair(id, salt) >>> 11) * 0x1p-53;
    }

    private static long nonZero(long hash) {
        return hash == 0 ? 1 : hash;
    }

    /** Hashes an id. pandas writes 501 as 501.0 in any column that has a gap, so those are one id. */
    public static long ofId(String id) {
        return of(id.endsWith(".0") && id.matches("-?\\d+\\.0") ? id.substring(0, id.length() - 2) : id);
    }
}
