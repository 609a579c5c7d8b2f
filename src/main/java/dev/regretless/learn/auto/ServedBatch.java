package dev.regretless.learn.auto;

import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The rows that {@link Calibration} learns next, and the logits that they had when they were served.
 *
 * <p>A served probability includes the correction of its own time, which is not known any more. To learn from its error
 * would keep correcting what has been corrected since, and swing ever wider when labels are late. So only its rank is
 * used: the row that was served highest gets the batch's highest logit, and so on. No correction changes a rank.
 */
final class ServedBatch {
    private static final int ROWS = 2048;
    static final long BYTES = 3L * Float.BYTES * ROWS;

    /** Below this correlation the probabilities are taken to be from another model or a prior, and are not used. */
    private static final double LEAST_AGREEMENT = 0.7;

    private static final float NOT_GIVEN = -1;

    private final float[] logits = new float[ROWS];
    private final float[] served = new float[ROWS];

    /** A non-click's weight is negative. */
    private final float[] weights = new float[ROWS];

    private int size;

    interface Visitor {
        void accept(double logit, Labels labels);
    }

    /** Adds a single example, and returns whether the batch is full. {@code probability} may be NaN. */
    boolean add(double logit, double probability, Labels labels) {
        logits[size] = (float) logit;
        served[size] = Double.isNaN(probability) ? NOT_GIVEN : (float) Math.abs(probability);
        weights[size] = (float) (labels.clicks() - labels.others());
        return ++size == ROWS;
    }

    /** Passes on each row with the logit that it was served with, or else with its own, and is then empty. */
    void drain(Visitor visitor) {
        matchRanks();
        for (int row = 0; row < size; row++) {
            visitor.accept(logits[row], Labels.of(weights[row] > 0, Math.abs(weights[row])));
        }
        size = 0;
    }

    private void matchRanks() {
        // The bits of floats that are not negative have the order of the floats.
        int[] byServed = IntStream.range(0, size)
                .filter(row -> served[row] >= 0)
                .mapToLong(row -> (long) Float.floatToRawIntBits(served[row]) << Integer.SIZE | row)
                .sorted()
                .mapToInt(packed -> (int) packed)
                .toArray();
        double[] own = Arrays.stream(byServed).mapToDouble(row -> logits[row]).toArray();
        double[] matched = own.clone();
        Arrays.sort(matched);
        if (agree(own, matched)) {
            for (int rank = 0; rank < byServed.length; rank++) {
                logits[byServed[rank]] = (float) matched[rank];
            }
        }
    }

    /** Takes the same numbers in two orders. */
    private static boolean agree(double[] first, double[] second) {
        double sum = 0;
        for (double logit : first) {
            sum += logit;
        }
        double ofMeans = sum * sum / first.length;
        return Vectors.dot(first, second) - ofMeans > LEAST_AGREEMENT * (Vectors.dot(first, first) - ofMeans);
    }

    void write(StateSink out) {
        out.putLong(size);
        for (int row = 0; row < size; row++) {
            out.putDoubles(new double[] {logits[row], served[row], weights[row]});
        }
    }

    void read(StateReader in) throws IOException {
        size = in.getCount(ROWS - 1);
        for (int row = 0; row < size; row++) {
            logits[row] = (float) in.getDouble();
            served[row] = (float) in.getDouble();
            weights[row] = (float) in.getDouble();
            StateReader.require(Float.isFinite(logits[row] + weights[row]), "a row of its last stage is out of range");
        }
    }
}
