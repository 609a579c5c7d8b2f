package dev.regretless.learn;

/** Dense vector arithmetic. Where lengths differ, the shorter vector is taken to go on with zeros. */
public final class Vectors {
    private Vectors() {}

    public static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < Math.min(a.length, b.length); i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    public static double norm(double[] a) {
        return Math.sqrt(dot(a, a));
    }

    /** y += k·x. */
    public static void addScaled(double[] y, double k, double[] x) {
        addScaled(y, k, x, Math.min(x.length, y.length));
    }

    /** y += k·x over the first {@code length} entries. The compiler turns this loop into SIMD instructions. */
    public static void addScaled(double[] y, double k, double[] x, int length) {
        for (int i = 0; i < length; i++) {
            y[i] += k * x[i];
        }
    }

    public static void scale(double[] a, double k) {
        for (int i = 0; i < a.length; i++) {
            a[i] *= k;
        }
    }

    /** Scales {@code a} down to the radius if it is longer: the Euclidean projection onto a ball. */
    public static void clip(double[] a, double radius) {
        double norm = norm(a);
        if (norm > radius) {
            scale(a, radius / norm);
        }
    }
}
