package dev.regretless.measure.regret;

import dev.regretless.learn.math.BallSolver;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A running sum of second-order approximations of the loss, one for each example, as a function of fixed weights u.
 *
 * <p>If the learner's score was s, then u's loss minus the learner's is approximated by r(u·x − s) + h(u·x − s)²/2. The
 * sum is ½uᵀHu − b·u + c, with H = Σh·xxᵀ, b = Σ(hs − r)x and c = Σ(hs²/2 − rs).
 */
final class Quadratic {
    private static final int BATCH = 4;

    /** The lower triangle of H. */
    private double[][] h = new double[0][];

    private double[] b = new double[0];
    private double c;

    /** The inputs that have not been added to H yet, which is updated in batches. An unused entry has curvature 0. */
    private final double[][] pending = new double[BATCH][0];

    private double[] curvatures = new double[BATCH];
    private final double[] factors = new double[BATCH];
    private int next;

    /** Lower and upper bounds on the minimum over a ball. */
    record Minimum(double lower, double upper) {}

    void add(double[] x, double score, double residual, double curvature) {
        if (x.length > b.length) {
            grow(x.length);
        }
        System.arraycopy(x, 0, pending[next], 0, x.length);
        curvatures[next] = curvature;
        next = (next + 1) % BATCH;
        if (next == 0) {
            addPendingTo(h);
            Arrays.fill(curvatures, 0);
        }
        Vectors.addScaled(b, curvature * score - residual, x);
        c += (curvature * score / 2 - residual) * score;
    }

    private void addPendingTo(double[][] triangle) {
        for (int i = 0; i < triangle.length; i++) {
            for (int t = 0; t < BATCH; t++) {
                factors[t] = curvatures[t] * pending[t][i];
            }
            Vectors.addCombination(triangle[i], factors, pending, i + 1);
        }
    }

    /** Returns a copy whose H includes the pending inputs, ready to be minimised. */
    Quadratic copy() {
        var copy = new Quadratic();
        copy.h = Arrays.stream(h).map(double[]::clone).toArray(double[][]::new);
        addPendingTo(copy.h);
        copy.b = b.clone();
        copy.c = c;
        return copy;
    }

    Minimum minimum(double radius) {
        int d = b.length;
        if (d == 0) {
            return new Minimum(c, c);
        }
        var full = new DMatrixRMaj(d, d);
        Arrays.setAll(full.data, at -> h[Math.max(at / d, at % d)][Math.min(at / d, at % d)]);
        double[] u = BallSolver.minimise(full, b, radius);
        double[] gradient = CommonOps_DDRM.mult(full, new DMatrixRMaj(u), null).data;
        double value = Vectors.dot(u, gradient) / 2 - Vectors.dot(b, u) + c;
        Vectors.addScaled(gradient, -1, b);
        // By convexity, this lower bound holds for the whole ball even if u is not the exact minimiser.
        return new Minimum(value - Vectors.dot(gradient, u) - radius * Vectors.norm(gradient), value);
    }

    private void grow(int d) {
        int old = b.length;
        b = Arrays.copyOf(b, d);
        h = Arrays.copyOf(h, d);
        Arrays.setAll(pending, t -> Arrays.copyOf(pending[t], d));
        for (int i = old; i < d; i++) {
            h[i] = new double[i + 1];
        }
    }

    void write(StateSink out) {
        out.putLong(b.length);
        out.putDoubles(b);
        Arrays.stream(h).forEach(out::putDoubles);
        out.putDouble(c);
        out.putLong(next);
        out.putDoubles(curvatures);
        Arrays.stream(pending).forEach(out::putDoubles);
    }

    void read(StateReader in, int maxDimension) throws IOException {
        b = in.getDoubles(in.getCount(maxDimension));
        h = new double[b.length][];
        for (int i = 0; i < h.length; i++) {
            h[i] = in.getDoubles(i + 1);
        }
        c = in.getDouble();
        next = in.getCount(BATCH - 1);
        curvatures = in.getDoubles(BATCH);
        for (int t = 0; t < BATCH; t++) {
            pending[t] = in.getDoubles(b.length);
        }
    }
}
