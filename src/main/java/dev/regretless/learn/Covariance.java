package dev.regretless.learn;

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
 * get the very same product, so S stays exactly symmetric.
 */
final class Covariance {
    private static final double ROUNDING = 0x1p-51;

    private volatile double[][] rows = new double[0][];

    int size() {
        return rows.length;
    }

    /** Adds independent coordinates, each with the prior variance that {@code prior} gives it. */
    void grow(int d, IntToDoubleFunction prior) {
        double[][] old = rows;
        double[][] grown = new double[d][];
        for (int i = 0; i < d; i++) {
            grown[i] = i < old.length ? Arrays.copyOf(old[i], d) : new double[d];
            grown[i][i] = i < old.length ? old[i][i] : prior.applyAsDouble(i);
        }
        rows = grown;
    }

    /** q = Sx. */
    void times(double[] x, double[] q) {
        double[][] s = rows;
        Arrays.fill(q, 0);

        Vectors.addCombination(q, x, s, Math.min(s.length, q.length));
    }

    /** S −= k·qqᵀ, for k ≥ 0. It overwrites q. */
    void subtract(double k, double[] q) {
        double[][] s = rows;
        Vectors.scale(q, Math.sqrt(k));
        for (int i = 0; i < s.length; i++) {
            double guard = s[i][i] * ROUNDING * s.length;
            Vectors.addScaled(s[i], -q[i], q);
            s[i][i] += guard;
        }
    }

    /** Moves a coordinate's variance back towards its prior by a small share. */
    void loosen(int i, double share, double prior) {
        rows[i][i] += share * Math.max(0, prior - rows[i][i]);
    }

    DMatrixRMaj toMatrix() {
        return new DMatrixRMaj(rows);
    }

    void write(StateSink out) {
        for (double[] row : rows) {
            out.putDoubles(row);
        }
    }

    void read(StateReader in, int d) throws IOException {
        double[][] stored = new double[d][];
        for (int i = 0; i < d; i++) {
            stored[i] = in.getDoubles(d);
        }
        rows = stored;
    }
}
