package dev.regretless.learn.math;

import java.util.stream.IntStream;

/** Computes e^x with basic arithmetic. It gives the same bits everywhere, several times as fast as StrictMath. */
public final class Exponential {
    private static final int STEP_BITS = 6;
    private static final int STEPS = 1 << STEP_BITS;
    private static final double[] ROOTS_OF_TWO = IntStream.range(0, STEPS)
            .mapToDouble(j -> StrictMath.pow(2, (double) j / STEPS))
            .toArray();

    /** ln 2 is split in two. The high part has so few bits that its product with the number of steps is exact. */
    private static final double LN_2_HIGH = 0x1.62e42feep-1;

    private static final double LN_2_LOW = 0x1.a39ef35793c76p-33;

    /** For |x| below this, the result is a normal floating-point number. */
    private static final double RANGE = 700;

    private Exponential() {}

    /** With x = (k + j/64)·ln 2 + r, e^x = 2^k·2^(j/64)·e^r, and r is small. The error is at most 2 ulp. */
    public static double of(double x) {
        if (!(Math.abs(x) < RANGE)) {
            return StrictMath.exp(x);
        }
        double steps = Math.rint(x * (STEPS / (LN_2_HIGH + LN_2_LOW)));
        double r = (x - steps * (LN_2_HIGH / STEPS)) - steps * (LN_2_LOW / STEPS);
        double r2 = r * r;
        double series = r + r2 * ((1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120)));
        int n = (int) steps;
        double root = ROOTS_OF_TWO[n & (STEPS - 1)];
        return (root + root * series) * Double.longBitsToDouble((long) ((n >> STEP_BITS) + Double.MAX_EXPONENT) << 52);
    }
}
