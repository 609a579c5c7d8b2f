package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.feature.RowVariants;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.KeyList;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.io.IOException;

/**
 * The mean value of a row's conversions: a Gamma regression with a log link, whose minimum is the mean however heavy
 * the tail is. Each category has a weight with a variance, as in a diagonal Kalman filter. One thread learns, and any
 * may read.
 */
public final class MeanValue {
    private static final int WEIGHT = 0;
    private static final int VARIANCE = 1;

    /** The key of the overall logarithm. */
    private static final KeyList OWN = KeyList.of(Features.INTERCEPT_KEY);

    /** The prior variance of the overall logarithm, and of the sum of a row's other weights. */
    private static final double PRIOR_VARIANCE = 4;

    /** The variance of values that is expected, over their squared mean. */
    private static final double DISPERSION = 2;

    /** What each conversion adds to a weight's variance, so that it follows a change. */
    private static final double DRIFT = 4e-6;

    /** The same for the overall logarithm. It learns from every conversion, so it can afford a longer memory. */
    private static final double OWN_DRIFT = DRIFT / 16;

    /** One value moves a weight up by at most so many of its standard deviations. */
    private static final double MAX_STEP = 1;

    private static final double MAX_LOGARITHM = 50;

    private final FeatureTable table;
    private final Features terms = new Features();
    private final Slots claimed = new Slots();

    /** The logarithm of the first value, which makes all else independent of the currency. */
    private final double scale;

    /** Starts with the first value that is above 0, which has yet to be learned. */
    public MeanValue(double firstValue, long memoryBytes) {
        this(new FeatureTable(2, memoryBytes), StrictMath.log(firstValue));
    }

    private MeanValue(FeatureTable table, double scale) {
        this.table = table;
        this.scale = scale;
    }

    /** Returns the mean for a row of sorted features. */
    public double of(Features x) {
        return exponential(scale
                + sum(x, table.find(x), 0, RowVariants.ownSize(x))
                + table.find(OWN).of(0).get(WEIGHT));
    }

    /** Returns the factor by which each row of a block changes the mean of an auction's context. */
    public double[] factorsOf(RowBlock rows) {
        Slots slots = table.find(rows.features());
        double[] factors = new double[rows.rows()];
        for (int r = 0; r < factors.length; r++) {
            factors[r] = exponential(sum(rows.features(), slots, rows.start(r), rows.end(r)));
        }
        return factors;
    }

    private static double exponential(double logarithm) {
        return Exponential.of(Math.max(-MAX_LOGARITHM, Math.min(MAX_LOGARITHM, logarithm)));
    }

    private static double sum(Features x, Slots slots, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += Tags.isLinear(x.tag(i)) ? 0 : slots.of(i).get(WEIGHT);
        }
        return sum;
    }

    public void learn(Features x, double value) {
        double ratio = value / of(x);
        terms.clear();
        for (int i = 0, size = RowVariants.ownSize(x); i < size; i++) {
            if (!Tags.isLinear(x.tag(i))) {
                terms.add(x.key(i), 0, 1);
            }
        }
        terms.add(OWN.key(0), 0, 1);
        table.claim(terms, claimed);
        double spread = 0;
        for (int i = 0; i < terms.size(); i++) {
            spread += variance(i);
        }
        // A step covers little of the way to a value that is far off, so the steps stay long until the mean is near.
        double information = Math.min(ratio, 1 / ratio);
        for (int i = 0; i < terms.size(); i++) {
            Slot slot = claimed.of(i);
            double s = variance(i);
            // For a weight that has all the variance, this step makes the estimate a running mean.
            double step = Logarithm.of(1 + s / (spread + DISPERSION) * (ratio - 1));
            slot.set(WEIGHT, slot.get(WEIGHT) + Math.min(step, MAX_STEP * Math.sqrt(s)));
            double drift = i == terms.size() - 1 ? OWN_DRIFT : DRIFT;
            slot.set(VARIANCE, s - s * s * information / (spread * information + DISPERSION) + drift);
        }
    }

    private double variance(int term) {
        double stored = claimed.of(term).get(VARIANCE);
        return stored > 0 ? stored : term == terms.size() - 1 ? PRIOR_VARIANCE : PRIOR_VARIANCE / (terms.size() - 1);
    }

    public FeatureTable table() {
        return table;
    }

    /** Writes all but the table. */
    public void writeScale(StateSink out) {
        out.putDouble(scale);
    }

    /** Reads what {@link #writeScale} wrote. The table is empty. */
    public static MeanValue readScale(StateReader in, long memoryBytes) throws IOException {
        return new MeanValue(new FeatureTable(2, memoryBytes), in.getDouble());
    }
}
