package dev.regretless.measure.regret;

import dev.regretless.learn.math.Vectors;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Computes lower and upper bounds on L*, the least loss that fixed weights in a ball of radius B reach on a window of
 * examples.
 *
 * <p>L is convex, so L(u) − ∇·u − B‖∇‖ ≤ L* for any u, and L* ≤ L(u) for any u in the ball. The bounds are therefore
 * valid whenever the search stops. The search is accelerated projected gradient descent (Beck and Teboulle 2009) with
 * backtracking, and with the restarts of O'Donoghue and Candès (2015).
 */
final class WindowSolver {
    private static final double TARGET_WIDTH = 0.05;
    private static final int MAX_ROUNDS = 5000;
    /** The relative amount by which the interval is widened, which is far more than the rounding error of its sums. */
    private static final double SLACK = 1e-10;

    private final List<RowChunk.Row> rows;
    private final WindowLoss loss;
    private final double radius;
    private double atLeast;
    private double atMost;

    /** Weights, and the logits that they give. */
    private record Point(double[] u, double[] z) {}

    WindowSolver(List<RowChunk.Row> rows, double radius) {
        this.rows = rows;
        this.loss = new WindowLoss(rows);
        this.radius = radius;
    }

    Regret.Window solve(BooleanSupplier keepGoing, long version) {
        Point best = at(new double[loss.dimension()]);
        Point y = best;
        double[] gradient = new double[loss.dimension()];
        double curvature = 1;
        double momentum = 1;
        atMost = loss.at(y.z);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            double lossAtY = loss.withGradient(y.z, gradient);
            double drop = Vectors.dot(gradient, y.u) + radius * Vectors.norm(gradient);
            atLeast = Math.max(atLeast, lossAtY - drop - SLACK * Math.abs(drop));
            if (atMost - atLeast < TARGET_WIDTH || !keepGoing.getAsBoolean()) {
                break;
            }
            curvature *= 0.9;
            Point next = step(y, gradient, curvature);
            while (!descends(y, lossAtY, gradient, curvature, next) && keepGoing.getAsBoolean()) {
                curvature *= 2;
                next = step(y, gradient, curvature);
            }
            double nextMomentum = (1 + Math.sqrt(1 + 4 * momentum * momentum)) / 2;
            boolean restart = dotOfDifferences(next.u, y.u, best.u) < 0;
            double beyond = restart ? 0 : (momentum - 1) / nextMomentum;
            // Logits are linear in the weights, so those of y need no pass over the rows.
            y = new Point(extrapolate(best.u, next.u, beyond), extrapolate(best.z, next.z, beyond));
            best = next;
            momentum = restart ? 1 : nextMomentum;
        }
        double own = rows.stream().mapToDouble(row -> row.weight() * row.loss()).sum();
        double slack = SLACK * (own + atMost);
        int examples = rows.stream().mapToInt(RowChunk.Row::count).sum();
        return new Regret.Window(examples, radius, own - atMost - slack, own - atLeast + slack, version);
    }

    private Point at(double[] u) {
        return new Point(u, loss.logits(u));
    }

    /** Takes a projected gradient step of size 1/curvature from y. */
    private Point step(Point y, double[] gradient, double curvature) {
        double[] u = plus(y.u, -1 / curvature, gradient);
        Vectors.clip(u, radius);
        return at(u);
    }

    /** The backtracking test: returns whether the new loss is within the quadratic upper bound for this curvature. */
    private boolean descends(Point y, double lossAtY, double[] gradient, double curvature, Point next) {
        double[] move = plus(next.u, -1, y.u);
        double reached = loss.at(next.z);
        atMost = Math.min(atMost, reached);
        return reached <= lossAtY * (1 + 1e-14) + Vectors.dot(gradient, move) + curvature / 2 * Vectors.dot(move, move);
    }

    /** Returns (a − b)·(a − c). */
    private static double dotOfDifferences(double[] a, double[] b, double[] c) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (a[i] - b[i]) * (a[i] - c[i]);
        }
        return sum;
    }

    /** Returns to + k·(to − from). */
    private static double[] extrapolate(double[] from, double[] to, double k) {
        double[] beyond = new double[to.length];
        for (int i = 0; i < to.length; i++) {
            beyond[i] = to[i] + k * (to[i] - from[i]);
        }
        return beyond;
    }

    /** Returns a + k·b. */
    private static double[] plus(double[] a, double k, double[] b) {
        double[] sum = a.clone();
        Vectors.addScaled(sum, k, b);
        return sum;
    }
}
