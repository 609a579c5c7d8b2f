package dev.regretless.format.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches eight bytes at once, as one long. A mask has the top bit set in each byte that matches. Bits after the first
 * match may be wrong.
 */
public final class Bytes {
    public static final long TOP_BITS = 0x8080808080808080L;

    private static final long EACH = 0x0101010101010101L;
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    public static long eight(byte[] text, int at) {
        return (long) LONG.get(text, at);
    }

    public static long below(long eight, int limit) {
        return (eight - limit * EACH) & ~eight & TOP_BITS;
    }

    public static long equal(long eight, char wanted) {
        return below(eight ^ (wanted * EACH), 1);
    }

    /** Matches the bytes that are below a limit, or are one of two ASCII characters. */
    public static long belowOrEither(long eight, int limit, char one, char other) {
        long borrows = (eight - limit * EACH) | ((eight ^ (one * EACH)) - EACH) | ((eight ^ (other * EACH)) - EACH);
        return borrows & ~eight & TOP_BITS;
    }

    /** The index of the first byte that matches, or 8 if none does. */
    public static int first(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }

    /** All bits of the bytes before the first that matches. */
    public static long before(long mask) {
        return ((mask & -mask) >>> 7) - 1;
    }
}
