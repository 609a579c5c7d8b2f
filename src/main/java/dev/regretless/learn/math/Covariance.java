package dev.regretless.learn.math;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.ejml.data.DMatrixRMaj;

/**
 * S = A⁻¹ for a matrix A that gains one term h·xxᵀ a step, kept by the Sherman–Morrison formula.
 *
 * <p>Subtraction can round S out of positive definiteness once inputs are collinear. One step's rounding errors are
 * bounded by about d·2⁻⁵³ times the diagonal, so each step adds a few times that much back. Entries (i, j) and (j, i)
 * get the very same products, so S stays exactly symmetric.
 *
 * <p>Writing a matrix costs more than reading it, so the latest terms may wait, and be taken off in one pass.
 */
public final class Covariance {
    private static final double ROUNDING = 0x1p-51;
    private static final int ROWS_A_PASS = 4;

    /** S is these rows less qqᵀ for each q that is waiting. */
    private volatile double[][] rows = new double[0][];

    private final double[][] waiting;
    private int count;

    private Covariance(int termsAPass) {
        waiting = new double[termsAPass][0];
    }

    /** One that only its writer reads. Another thread could miss the waiting terms while they are taken off. */
    public static Covariance batched() {
        return new Covariance(ROWS_A_PASS);
    }

    /** One that takes each term off at once, so any thread may read it. */
    public static Covariance shared() {
        return new Covariance(1);
    }

    public int size() {
        return rows.length;
    }

    /** Adds independent coordinates, each with the prior variance that {@code prior} gives it. */
    public void grow(int d, IntToDoubleFunction prior) {
        double[][] old = rows;
        double[][] grown = new double[d][];
        for (int i = 0; i < d; i++) {
            grown[i] = i < old.length ? Arrays.copyOf(old[i], d) : new double[d];
            grown[i][i] = i < old.length ? old[i][i] : prior.applyAsDouble(i);
        }
        Arrays.setAll(waiting, t -> Arrays.copyOf(waiting[t], d));
        rows = grown;
    }

    /** q = Sx. */
    public void times(double[] x, double[] q) {
        double[][] s = rows;
        Arrays.fill(q, 0);
        Vectors.addCombination(q, x, s, Math.min(s.length, q.length));
        correct(x, q);
    }

    /** q = Sx and r = Sy. A few rows at a time serve both, while they are in the nearest cache. */
    public void times(double[] x, double[] q, double[] y, double[] r) {
        double[][] s = rows;
        Arrays.fill(q, 0);
        Arrays.fill(r, 0);
        for (int from = 0; from < s.length; from += ROWS_A_PASS) {
            int to = Math.min(s.length, from + ROWS_A_PASS);
            Vectors.addCombination(q, x, s, from, to, s.length);
            Vectors.addCombination(r, y, s, from, to, s.length);
        }
        correct(x, q);
        correct(y, r);
    }

    private void correct(double[] x, double[] q) {
        for (int t = 0, terms = count; t < terms; t++) {
            Vectors.addScaled(q, -Vectors.dot(waiting[t], x), waiting[t]);
        }
    }

    /** S −= k·qqᵀ, for k ≥ 0. It overwrites q. */
    public void subtract(double k, double[] q) {
        double[][] s = rows;
        double guarded = 1 + ROUNDING * s.length;
        for (int i = 0; i < s.length; i++) {
            s[i][i] *= guarded;
        }
        Vectors.scale(q, Math.sqrt(k));
        System.arraycopy(q, 0, waiting[count], 0, q.length);
        if (count + 1 < waiting.length) {
            count++;
        } else {
            count = 0;
            takeOff(s, waiting.length);
        }
    }

    private void takeOff(double[][] s, int terms) {
        double[] factors = new double[terms];
        for (int i = 0; i < s.length; i++) {
            for (int t = 0; t < terms; t++) {
                factors[t] = -waiting[t][i];
            }
            Vectors.addCombination(s[i], factors, waiting, s.length);
        }
    }

    /** Moves a coordinate's variance back towards its prior by a small share. */
    public void loosen(int i, double share, double prior) {
        double variance = rows[i][i];
        for (int t = 0; t < count; t++) {
            variance -= waiting[t][i] * waiting[t][i];
        }
        rows[i][i] += share * Math.max(0, prior - variance);
    }

    public DMatrixRMaj toMatrix() {
        double[][] s = Arrays.stream(rows).map(double[]::clone).toArray(double[][]::new);
        takeOff(s, count);
        return new DMatrixRMaj(s);
    }

    public void write(StateSink out) {
        for (double[] row : rows) {
            out.putDoubles(row);
        }
        out.putLong(count);
        Arrays.stream(waiting, 0, count).forEach(out::putDoubles);
    }

    public void read(StateReader in, int d) throws IOException {
        double[][] stored = new double[d][];
        for (int i = 0; i < d; i++) {
            stored[i] = in.getDoubles(d);
        }
        count = in.getCount(waiting.length - 1);
        for (int t = 0; t < waiting.length; t++) {
            waiting[t] = t < count ? in.getDoubles(d) : new double[d];
        }
        rows = stored;
    }
}
