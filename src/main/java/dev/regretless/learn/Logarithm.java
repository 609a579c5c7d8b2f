package dev.regretless.learn;

/** The natural logarithm in plain arithmetic: the same bits everywhere, and several times as fast as StrictMath's. */
final class Logarithm {
    private static final double LN_2 = 0.6931471805599453;
    private static final long ROOT_HALF = Double.doubleToRawLongBits(0.7071067811865476);

    private Logarithm() {}

    /** For a positive, finite x. With x = 2^k·m and s = (m − 1)/(m + 1), ln m = 2·atanh s. The error is under 1e-12. */
    static double of(double x) {
        long bits = Double.doubleToRawLongBits(x);
        long k = (bits - ROOT_HALF) >> 52;
        double m = Double.longBitsToDouble(bits - (k << 52));
        double s = (m - 1) / (m + 1);
        double t = s * s;
        double t2 = t * t;
        double series = (2 + t * (2.0 / 3))
                + t2 * ((2.0 / 5 + t * (2.0 / 7)) + t2 * ((2.0 / 9 + t * (2.0 / 11)) + t2 * (2.0 / 13)));
        return (double) k * LN_2 + s * series;
    }
}
