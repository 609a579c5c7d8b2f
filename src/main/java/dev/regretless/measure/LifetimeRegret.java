package dev.regretless.measure;

import dev.regretless.feature.Features;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Computes lower and upper bounds on a dense learner's regret since the start, from two {@link Quadratic}s in O(d²)
 * memory.
 *
 * <p>Expand the loss around the logit z that the learner predicted. The quadratic with curvature h = tanh(z/2)/(2z) is
 * an upper bound on the loss at every logit (Jaakkola and Jordan 2000). The quadratic with h = p(1 − p)/(1 + C) is a
 * lower bound at every logit within ±C (Jézéquel, Gaillard and Rudi 2020). Weights in the ball give logits within C =
 * |offset| + B‖x‖. Both bounds hold for every z, so an offset only moves the point of expansion.
 */
final class LifetimeRegret {
    private static final int MAX_DIMENSION = 512;
    private static final double SLACK = 1e-9;
    private static final int BLOCK_ROWS = 1024;

    /**
     * Bounds a block's rows times the square of their length, and so the pause in which the learner's thread adds it.
     */
    private static final int SHORT_BLOCK_PRODUCTS = 1 << 16;

    private final double radius;
    private Quadratic below = new Quadratic();
    private Quadratic above = new Quadratic();
    private Executor executor = Runnable::run;
    private long blockProducts = SHORT_BLOCK_PRODUCTS;
    private Block filling = new Block();
    private Block adding = new Block();
    private CompletableFuture<Void> added = CompletableFuture.completedFuture(null);

    /** Examples that are not in the sums yet. Adding many at once keeps each matrix in the processor's cache. */
    private static final class Block {
        final double[][] inputs = new double[BLOCK_ROWS][0];
        final double[] logits = new double[BLOCK_ROWS];
        final double[] probabilities = new double[BLOCK_ROWS];
        final double[] offsets = new double[BLOCK_ROWS];
        final double[] weights = new double[BLOCK_ROWS];
        final boolean[] clicks = new boolean[BLOCK_ROWS];
        int rows;
    }

    LifetimeRegret(double radius) {
        this.radius = radius;
    }

    /** From now on, blocks are added to the sums there, one at a time and in order. The sums stay the same. */
    void addOn(Executor other) {
        executor = other;
        // Long blocks let the learner go on while that thread waits for a processor.
        blockProducts = Long.MAX_VALUE;
    }

    void add(Features seen, double z, double p, boolean click, double weight) {
        Block block = filling;
        int row = block.rows++;
        if (block.inputs[row].length != seen.size()) {
            block.inputs[row] = new double[seen.size()];
        }
        seen.copyValuesTo(block.inputs[row], 0);
        block.logits[row] = z;
        block.probabilities[row] = p;
        block.offsets[row] = seen.offset();
        block.weights[row] = weight;
        block.clicks[row] = click;
        if (block.rows == BLOCK_ROWS || (long) block.rows * seen.size() * seen.size() >= blockProducts) {
            handOver();
        }
    }

    private void handOver() {
        added.join();
        Block full = filling;
        filling = adding;
        adding = full;
        added = CompletableFuture.runAsync(() -> addToSums(full), executor);
    }

    private void addToSums(Block block) {
        for (int row = 0; row < block.rows; row++) {
            double p = block.probabilities[row];
            double reach = Math.abs(block.offsets[row]) + radius * Vectors.norm(block.inputs[row]);
            addTo(below, block, row, block.weights[row] * p * (1 - p) / (1 + reach));
        }
        for (int row = 0; row < block.rows; row++) {
            double z = block.logits[row];
            // tanh(z/2) = 2p − 1, and the curvature tends to its greatest value, ¼, at 0.
            double curvature = Math.abs(z) < 1e-3 ? 0.25 : (block.probabilities[row] - 0.5) / z;
            addTo(above, block, row, block.weights[row] * curvature);
        }
        block.rows = 0;
    }

    private static void addTo(Quadratic sum, Block block, int row, double curvature) {
        double p = block.probabilities[row];
        double residual = block.weights[row] * (block.clicks[row] ? p - 1 : p);
        sum.add(block.inputs[row], block.logits[row] - block.offsets[row], residual, curvature);
    }

    private void settle() {
        handOver();
        added.join();
    }

    LifetimeRegret copy() {
        settle();
        var copy = new LifetimeRegret(radius);
        copy.below = below.copy();
        copy.above = above.copy();
        return copy;
    }

    /** Returns the bounds. No comparator has a negative loss, so the learner's own loss is an upper bound too. */
    Regret.Lifetime solve(double ownLoss) {
        double slack = SLACK * ownLoss;
        double upper = Math.min(ownLoss, -below.minimum(radius).lower());
        return new Regret.Lifetime(radius, -above.minimum(radius).upper() - slack, upper + slack);
    }

    void write(StateSink out) {
        settle();
        below.write(out);
        above.write(out);
    }

    void read(StateReader in) throws IOException {
        below.read(in, MAX_DIMENSION);
        above.read(in, MAX_DIMENSION);
    }
}
