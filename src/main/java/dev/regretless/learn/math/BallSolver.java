package dev.regretless.learn.math;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * Minimises a convex quadratic over a ball, by the method of Moré and Sorensen (1983). The minimiser solves (P + νQ)u =
 * c for the smallest ν ≥ 0 that gives ‖u‖ ≤ B. Newton's method on 1/‖u‖ converges to that ν from below, starting at 0.
 * Each iteration is one Cholesky factorisation. That uses only basic arithmetic and so is reproducible, whereas an
 * eigensolver may use trigonometric functions.
 */
public final class BallSolver {
    private static final int MAX_ROUNDS = 60;
    private static final double TOLERANCE = 1e-12;

    private BallSolver() {}

    /** The generalised projection: the point of the ball nearest to v in the norm of A, given S = A⁻¹. */
    public static double[] project(double[] v, Covariance inverse, double radius) {
        return Vectors.norm(v) <= radius ? v : solve(CommonOps_DDRM.identity(v.length), inverse.toMatrix(), v, radius);
    }

    /** Returns the point of the ball that minimises ½uᵀHu − b·u, or a point very near it if H is singular. */
    public static double[] minimise(DMatrixRMaj h, double[] b, double radius) {
        DMatrixRMaj identity = CommonOps_DDRM.identity(b.length);
        double ridge = TOLERANCE * (1 + CommonOps_DDRM.trace(h));
        return solve(CommonOps_DDRM.add(h, ridge, identity, null), identity, b, radius);
    }

    private static double[] solve(DMatrixRMaj p, DMatrixRMaj q, double[] c, double radius) {
        int d = c.length;
        LinearSolverDense<DMatrixRMaj> cholesky = LinearSolverFactory_DDRM.chol(d);
        var u = new DMatrixRMaj(c);
        var slope = new DMatrixRMaj(d, 1);
        double nu = 0;
        for (int round = 0; round < MAX_ROUNDS && cholesky.setA(CommonOps_DDRM.add(p, nu, q, null)); round++) {
            cholesky.solve(new DMatrixRMaj(c), u);
            double norm = Vectors.norm(u.data);
            if (norm <= radius * (1 + TOLERANCE)) {
                break;
            }
            cholesky.solve(CommonOps_DDRM.mult(q, u, null), slope);
            double step = (norm / radius - 1) * norm * norm / Vectors.dot(u.data, slope.data);
            if (!(step > 0 && step < Double.POSITIVE_INFINITY)) {
                break;
            }
            nu += step;
        }
        Vectors.clip(u.data, radius);
        return u.data;
    }
}
