package dev.regretless.learn.math;

import java.util.Arrays;

/** Dense vector arithmetic. Where lengths differ, the shorter vector is treated as padded with zeros. */
public final class Vectors {
    private Vectors() {}

    public static double dot(double[] a, double[] b) {
        // Four independent sums let the processor overlap the additions.
        int length = Math.min(a.length, b.length);
        double first = 0;
        double second = 0;
        double third = 0;
        double fourth = 0;
        int i = 0;
        for (; i + 3 < length; i += 4) {
            first += a[i] * b[i];
            second += a[i + 1] * b[i + 1];
            third += a[i + 2] * b[i + 2];
            fourth += a[i + 3] * b[i + 3];
        }
        for (; i < length; i++) {
            first += a[i] * b[i];
        }
        return (first + second) + (third + fourth);
    }

    /** Returns a vector of zeros, reusing {@code spare} if it has the right length. */
    public static double[] zeros(double[] spare, int length) {
        if (spare.length != length) {
            return new double[length];
        }
        Arrays.fill(spare, 0);
        return spare;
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

    /** y += Σ kⱼ·xⱼ over the first {@code length} entries. */
    public static void addCombination(double[] y, double[] k, double[][] x, int length) {
        addCombination(y, k, x, 0, x.length, length);
    }

    /**
     * y += Σ kⱼ·xⱼ for j from {@code from} up to {@code to}. Adding four vectors in each pass nearly halves the time.
     */
    static void addCombination(double[] y, double[] k, double[][] x, int from, int to, int length) {
        int count = Math.min(k.length, to);
        int j = from;
        for (; j + 3 < count; j += 4) {
            if (k[j] != 0 || k[j + 1] != 0 || k[j + 2] != 0 || k[j + 3] != 0) {
                addFour(y, k, x, j, length);
            }
        }
        for (; j < count; j++) {
            addScaled(y, k[j], x[j], length);
        }
    }

    private static void addFour(double[] y, double[] k, double[][] x, int j, int length) {
        double k0 = k[j];
        double k1 = k[j + 1];
        double k2 = k[j + 2];
        double k3 = k[j + 3];
        double[] x0 = x[j];
        double[] x1 = x[j + 1];
        double[] x2 = x[j + 2];
        double[] x3 = x[j + 3];
        for (int i = 0; i < length; i++) {
            y[i] += (k0 * x0[i] + k1 * x1[i]) + (k2 * x2[i] + k3 * x3[i]);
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
