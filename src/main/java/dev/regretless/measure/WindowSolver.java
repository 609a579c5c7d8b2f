package dev.regretless.measure;

import dev.regretless.feature.KeyRing;
import dev.regretless.learn.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Brackets L*, the least loss that fixed weights in a ball of radius B reach on a window of examples.
 *
 * <p>L is convex, so for any u, L(u) − ∇·u − B‖∇‖ ≤ L*; and L* ≤ L(u) for any u in the ball. The search may therefore
 * stop at any time and the interval still holds. It is accelerated projected gradient descent (Beck and Teboulle 2009)
 * with backtracking, and with the restarts of O'Donoghue and Candès (2015).
 */
final class WindowSolver {
    private static final double TARGET_WIDTH = 0.05;
    private static final int MAX_ROUNDS = 5000;
    /** Widens the interval by far more than the rounding of its sums. */
    private static final double SLACK = 1e-10;

    private final List<RecentExamples.Row> rows;
    private final double radius;
    /** For each row, the coordinate of each of its features. */
    private final int[][] columns;

    private final int dimension;
    private double atLeast;
    private double atMost = Double.POSITIVE_INFINITY;

    WindowSolver(List<RecentExamples.Row> rows, double radius) {
        this.rows = rows;
        this.radius = radius;
        var index = new KeyRing(0, Integer.MAX_VALUE);
        this.columns = new int[rows.size()][];
        for (int t = 0; t < columns.length; t++) {
            RecentExamples.Row row = rows.get(t);
            columns[t] = new int[row.to() - row.from()];
            for (int i = 0; i < columns[t].length; i++) {
                long key = row.keys()[row.from() + i];
                long known = index.find(key);
                columns[t][i] = (int) (known >= 0 ? known : index.add(key));
            }
        }
        this.dimension = index.size();
    }

    Regret.Window solve(BooleanSupplier keepGoing, long version) {
        double[] u = new double[dimension];
        double[] y = new double[dimension];
        double[] gradient = new double[dimension];
        double curvature = 1;
        double momentum = 1;
        atMost = loss(u, null);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            double lossAtY = loss(y, gradient);
            double drop = Vectors.dot(gradient, y) + radius * Vectors.norm(gradient);
            atLeast = Math.max(atLeast, lossAtY - drop - SLACK * Math.abs(drop));
            if (atMost - atLeast < TARGET_WIDTH || !keepGoing.getAsBoolean()) {
                break;
            }
            double[] next = new double[dimension];
            double[] move = new double[dimension];
            curvature *= 0.9;
            while (!descends(y, lossAtY, gradient, curvature, next, move) && keepGoing.getAsBoolean()) {
                curvature *= 2;
            }
            double[] stride = next.clone();
            Vectors.addScaled(stride, -1, u);
            double nextMomentum = (1 + Math.sqrt(1 + 4 * momentum * momentum)) / 2;
            boolean restart = Vectors.dot(move, stride) < 0;
            u = next;
            y = next.clone();
            Vectors.addScaled(y, restart ? 0 : (momentum - 1) / nextMomentum, stride);
            momentum = restart ? 1 : nextMomentum;
        }
        double own = rows.stream().mapToDouble(row -> row.weight() * row.loss()).sum();
        double slack = SLACK * (own + atMost);
        return new Regret.Window(rows.size(), radius, own - atMost - slack, own - atLeast + slack, version);
    }

    /** Tries a projected step of 1/curvature from y, and says whether the loss fell as that curvature promises. */
    private boolean descends(
            double[] y, double lossAtY, double[] gradient, double curvature, double[] next, double[] move) {
        Arrays.setAll(next, i -> y[i] - gradient[i] / curvature);
        Vectors.clip(next, radius);
        Arrays.setAll(move, i -> next[i] - y[i]);
        double loss = loss(next, null);
        atMost = Math.min(atMost, loss);
        return loss <= lossAtY * (1 + 1e-14) + Vectors.dot(gradient, move) + curvature / 2 * Vectors.dot(move, move);
    }

    private double loss(double[] u, double @Nullable [] gradient) {
        if (gradient != null) {
            Arrays.fill(gradient, 0);
        }
        double total = 0;
        for (int t = 0; t < columns.length; t++) {
            RecentExamples.Row row = rows.get(t);
            int[] column = columns[t];
            double[] values = row.values();
            int from = row.from();
            double z = row.offset();
            for (int i = 0; i < column.length; i++) {
                z += u[column[i]] * values[from + i];
            }
            // This is no state, so it may use the processor's faster exp and log.
            double margin = row.click() ? z : -z;
            double tail = Math.exp(-Math.abs(margin));
            total += row.weight() * (Math.max(0, -margin) + Math.log(1 + tail));
            if (gradient != null) {
                double r = (row.click() ? -row.weight() : row.weight()) * (margin > 0 ? tail : 1) / (1 + tail);
                for (int i = 0; i < column.length; i++) {
                    gradient[column[i]] += r * values[from + i];
                }
            }
        }
        return total;
    }
}
