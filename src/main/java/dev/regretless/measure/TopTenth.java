package dev.regretless.measure;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a score is in the highest tenth of the latest ones, which is where auctions are won. It keeps a fading
 * histogram of logits, and moves the tenth's lower edge as scores come.
 */
public final class TopTenth {
    public static final double SHARE = 0.1;

    private static final int BINS_PER_UNIT = 32;
    private static final int BINS = 32 * BINS_PER_UNIT;

    /** The histogram is halved after this many rows. */
    private static final int HALF_LIFE = 2048;

    private final double[] weights = new double[BINS];
    private double total;
    private int rows;

    /** The bin in which the tenth begins, and the weight of all higher bins. */
    private int edge = BINS - 1;

    private double above;

    /** The clicks of some rows in the top tenth, by weight. */
    public record Clicks(double predicted, double observed) {
        public Clicks plus(Clicks other) {
            return new Clicks(predicted + other.predicted, observed + other.observed);
        }

        /** Returns predicted over observed clicks, or null if there are none. */
        public @Nullable Double calibration() {
            return ScoreSums.ratio(predicted, observed);
        }
    }

    /**
     * Adds a row, and returns the share of it that lies in the top tenth. That is 0 or 1, except where scores tie at
     * the edge. It is decided before the row is added, since a row's weight may give away its label.
     */
    public double add(double probability, double weight) {
        double logit =
                Logarithm.of(Math.max(Double.MIN_NORMAL, probability) / Math.max(Math.ulp(1.0), 1 - probability));
        int bin = Math.max(0, Math.min(BINS - 1, (int) (logit * BINS_PER_UNIT + BINS / 2.0)));
        double share = shareOf(bin);
        weights[bin] += weight;
        total += weight;
        above += bin > edge ? weight : 0;
        if (++rows == HALF_LIFE) {
            halve();
        }
        while (above > SHARE * total && edge < BINS - 1) {
            above -= weights[++edge];
        }
        while (above + weights[edge] < SHARE * total && edge > 0) {
            above += weights[edge--];
        }
        return share;
    }

    private double shareOf(int bin) {
        if (bin != edge) {
            return bin > edge ? 1 : 0;
        }
        return weights[edge] > 0 ? Math.max(0, Math.min(1, (SHARE * total - above) / weights[edge])) : 0;
    }

    /** The sums are made anew, so that their rounding errors do not add up. */
    private void halve() {
        Arrays.setAll(weights, bin -> weights[bin] / 2);
        total = Arrays.stream(weights).sum();
        above = Arrays.stream(weights, edge + 1, BINS).sum();
        rows = 0;
    }

    public long bytes() {
        return (long) Double.BYTES * BINS;
    }

    public void write(StateSink out) {
        out.putDoubles(weights);
        out.putDouble(total);
        out.putDouble(above);
        out.putLong(rows);
        out.putLong(edge);
    }

    public void read(StateReader in) throws IOException {
        in.getSums(weights);
        total = in.getSum();
        above = in.getDouble();
        rows = in.getCount(HALF_LIFE - 1);
        edge = in.getCount(BINS - 1);
    }
}
