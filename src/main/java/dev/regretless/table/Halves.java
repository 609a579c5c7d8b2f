package dev.regretless.table;

/**
 * Two numbers in one word of a {@link FeatureTable}. Each is the upper half of a double: its sign, its exponent and 20
 * bits of its fraction. A word is read and written whole, so a reader always gets two numbers that belong together.
 *
 * <p>Rounding is stochastic: a number is rounded away from 0 with a probability that equals its distance from the
 * value below. So increments that are far smaller than the last bit still add up correctly on average, and a feature
 * goes on learning however often it has been seen.
 */
public final class Halves {
    private static final long UPPER = -1L << Integer.SIZE;

    private Halves() {}

    public static double first(long word) {
        return Double.longBitsToDouble(word & UPPER);
    }

    public static double second(long word) {
        return Double.longBitsToDouble(word << Integer.SIZE);
    }

    /** Packs two numbers. The {@code dither} should be uniform from 0 to 2³² − 1, and 0 rounds towards 0. */
    public static long of(double first, double second, long dither) {
        return ((Double.doubleToRawLongBits(first) + dither) & UPPER)
                | ((Double.doubleToRawLongBits(second) + dither) >>> Integer.SIZE);
    }

    public static boolean areFinite(long word) {
        return Double.isFinite(first(word)) && Double.isFinite(second(word));
    }
}
