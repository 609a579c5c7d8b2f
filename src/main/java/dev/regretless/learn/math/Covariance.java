package dev.regretless.learn.math;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.ejml.data.DMatrixRMaj;

/**
 * The inverse S = A⁻¹ of a matrix A that gains one term h·xxᵀ at each step, maintained by the Sherman–Morrison formula.
 *
 * <p>With collinear inputs, rounding in the subtraction can make S lose positive definiteness. One step's rounding
 * errors are at most about d·2⁻⁵³ times the diagonal, so each step adds a few times that much to the diagonal. Entries
 * (i, j) and (j, i) are computed from identical products, so S stays exactly symmetric.
 *
 * <p>Writing a matrix costs more than reading it, so rank-one updates may be deferred and then applied in one pass.
 */
public final class Covariance {
    private static final double ROUNDING = 0x1p-51;
    private static final int ROWS_A_PASS = 4;

    /** S equals this matrix minus qqᵀ for each deferred vector q. */
    private volatile double[][] rows = new double[0][];

    private final double[][] deferred;
    private int count;

    private Covariance(int termsAPass) {
        deferred = new double[termsAPass][0];
    }

    /**
     * Creates a matrix that defers updates. Only its writer may read it, because another thread could miss the deferred
     * terms while they are being applied.
     */
    public static Covariance batched() {
        return new Covariance(ROWS_A_PASS);
    }

    /** Creates a matrix that applies each update at once, so that any thread may read it. */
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
        Arrays.setAll(deferred, t -> Arrays.copyOf(deferred[t], d));
        rows = grown;
    }

    /** Sets q = Sx. */
    public void times(double[] x, double[] q) {
        double[][] s = rows;
        Arrays.fill(q, 0);
        Vectors.addCombination(q, x, s, Math.min(s.length, q.length));
        subtractDeferred(x, q);
    }

    /** Sets q = Sx and r = Sy. Each few rows are used for both products while they are still in the L1 cache. */
    public void times(double[] x, double[] q, double[] y, double[] r) {
        double[][] s = rows;
        Arrays.fill(q, 0);
        Arrays.fill(r, 0);
        for (int from = 0; from < s.length; from += ROWS_A_PASS) {
            int to = Math.min(s.length, from + ROWS_A_PASS);
            Vectors.addCombination(q, x, s, from, to, s.length);
            Vectors.addCombination(r, y, s, from, to, s.length);
        }
        subtractDeferred(x, q);
        subtractDeferred(y, r);
    }

    private void subtractDeferred(double[] x, double[] q) {
        for (int t = 0, terms = count; t < terms; t++) {
            Vectors.addScaled(q, -Vectors.dot(deferred[t], x), deferred[t]);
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
        System.arraycopy(q, 0, deferred[count], 0, q.length);
        if (count + 1 < deferred.length) {
            count++;
        } else {
            count = 0;
            applyDeferred(s, deferred.length);
        }
    }

    private void applyDeferred(double[][] s, int terms) {
        double[] factors = new double[terms];
        for (int i = 0; i < s.length; i++) {
            for (int t = 0; t < terms; t++) {
                factors[t] = -deferred[t][i];
            }
            Vectors.addCombination(s[i], factors, deferred, s.length);
        }
    }

    /** Moves a coordinate's variance back towards its prior by a small share. */
    public void loosen(int i, double share, double prior) {
        double variance = rows[i][i];
        for (int t = 0; t < count; t++) {
            variance -= deferred[t][i] * deferred[t][i];
        }
        rows[i][i] += share * Math.max(0, prior - variance);
    }

    /** Makes a coordinate independent of the others again, with the given variance. */
    public void reset(int i, double variance) {
        double[][] s = rows;
        for (int j = 0; j < s.length; j++) {
            s[i][j] = 0;
            s[j][i] = 0;
        }
        s[i][i] = variance;
        for (int t = 0; t < count; t++) {
            deferred[t][i] = 0;
        }
    }

    public DMatrixRMaj toMatrix() {
        double[][] s = Arrays.stream(rows).map(double[]::clone).toArray(double[][]::new);
        applyDeferred(s, count);
        return new DMatrixRMaj(s);
    }

    public void write(StateSink out) {
        for (double[] row : rows) {
            out.putDoubles(row);
        }
        out.putLong(count);
        Arrays.stream(deferred, 0, count).forEach(out::putDoubles);
    }

    public void read(StateReader in, int d) throws IOException {
        double[][] stored = new double[d][];
        for (int i = 0; i < d; i++) {
            stored[i] = in.getDoubles(d);
        }
        count = in.getCount(deferred.length - 1);
        for (int t = 0; t < deferred.length; t++) {
            deferred[t] = t < count ? in.getDoubles(d) : new double[d];
        }
        rows = stored;
    }
}
