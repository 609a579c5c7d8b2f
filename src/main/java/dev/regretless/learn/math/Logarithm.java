package dev.regretless.learn.math;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Computes ln x with basic arithmetic. It gives the same bits everywhere, several times as fast as StrictMath. */
public final class Logarithm {
    private static final double LN_2 = 0.6931471805599453;
    private static final int FRACTION_BITS = 52;
    private static final int UPPER_BITS = FRACTION_BITS - Integer.SIZE;
    private static final int HALF_BITS = FRACTION_BITS / 2;
    private static final int BULGE_IN_256THS = 89;
    private static final int STEP_BITS = 7;
    private static final int STEPS = 1 << STEP_BITS;
    private static final int REST_BITS = FRACTION_BITS - STEP_BITS;
    private static final double[] INVERSES = IntStream.range(0, STEPS)
            .mapToDouble(j -> 1 / (1 + (double) j / STEPS))
            .toArray();
    private static final double[] LOGARITHMS =
            Arrays.stream(INVERSES).map(inverse -> StrictMath.log(1 / inverse)).toArray();

    private Logarithm() {}

    /** Returns ln x to within 0.06. A double's bits, read as an integer, join the powers of two by straight lines. */
    public static double coarsely(double x) {
        return (double) ((int) (Double.doubleToRawLongBits(x) >> Integer.SIZE) - (Double.MAX_EXPONENT << UPPER_BITS))
                * (LN_2 / (1 << UPPER_BITS));
    }

    /**
     * Returns ln x to within 0.006 for a positive, finite x, with no table. It adds a parabola to the straight lines of
     * {@link #coarsely}.
     */
    public static double roughly(double x) {
        long bits = Double.doubleToRawLongBits(x) - ((long) Double.MAX_EXPONENT << FRACTION_BITS);
        long fraction = (bits >>> (FRACTION_BITS - HALF_BITS)) & ((1L << HALF_BITS) - 1);
        long bulge = (fraction * ((1L << HALF_BITS) - fraction) * BULGE_IN_256THS) >> 8;
        return (double) (bits + bulge) * (LN_2 / (1L << FRACTION_BITS));
    }

    /**
     * Returns ln x for a positive, finite x. With x = 2^k·(1 + j/128)·(1 + r), r is small, so four terms of the series
     * for ln(1 + r) are enough. The error is under 1e-12, and ln 1 is exactly 0.
     */
    public static double of(double x) {
        long bits = Double.doubleToRawLongBits(x);
        int steps = (int) ((bits + (1L << (REST_BITS - 1))) >> REST_BITS) - (Double.MAX_EXPONENT << STEP_BITS);
        int k = steps >> STEP_BITS;
        int j = steps & (STEPS - 1);
        double r = Double.longBitsToDouble(bits - ((long) k << FRACTION_BITS)) * INVERSES[j] - 1;
        double r2 = r * r;
        return (k * LN_2 + LOGARITHMS[j]) + (r + r2 * ((r * (1.0 / 3) - 0.5) - r2 * 0.25));
    }
}
