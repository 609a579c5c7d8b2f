package dev.regretless.feature;

/** The key of a number's coarse category. Its low bits keep the sign and power of two, so a learner can order them. */
public final class Magnitudes {
    private static final int BITS = 13;
    private static final int BIAS = 1024;

    private Magnitudes() {}

    static long key(long fieldHash, double value) {
        int code = value == 0 ? 0 : (int) Math.signum(value) * (Math.getExponent(value) + BIAS);
        return (Hashes.pair(~fieldHash, code) << BITS) | (code & ((1 << BITS) - 1));
    }

    /** The number that a key stands for, rounded towards 0 to a power of two: 0, or ±2^k. */
    public static double value(long key) {
        int code = (int) (key << (Long.SIZE - BITS) >> (Long.SIZE - BITS));
        long exponent = Math.max(0, Math.abs(code) - BIAS + Double.MAX_EXPONENT);
        return Double.longBitsToDouble((code & Long.MIN_VALUE) | (exponent << 52));
    }
}
