package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * How much noisier a stream's residuals are than those of unweighted examples. Where one non-click in a hundred is kept
 * with a weight of 100, a sum of residuals wanders further by chance, and a drift test must allow for that.
 */
final class Dispersion {
    private static final double SHARE = 0.02;

    /** The recent mean weights of the two labels. Counts are single examples, of weight 1. */
    private double clickWeight = 1;

    private double otherWeight = 1;

    /** The recent mean of the dispersion, weighted by information. */
    private double mean = 1;

    /**
     * Adds a step, and returns the variance of its gradient for each unit of Fisher information, whatever its label.
     */
    double add(Labels labels, double logit) {
        if (labels.clicks() > 0) {
            clickWeight += SHARE * ((labels.counted() ? 1 : labels.clicks()) - clickWeight);
        }
        if (labels.others() > 0) {
            otherWeight += SHARE * ((labels.counted() ? 1 : labels.others()) - otherWeight);
        }
        if (clickWeight == 1 && otherWeight == 1) {
            return 1;
        }
        double p = Logistic.sigmoid(Logistic.clamp(logit));
        double own = (1 - p) * clickWeight + p * otherWeight;
        mean += SHARE * Math.min(1, labels.weight() * p * (1 - p)) * (own - mean);
        // A row shares features with other rows, and those features' sums have the others' noise too.
        return Math.max(1, Math.max(own, mean));
    }

    void write(StateSink out) {
        out.putDouble(clickWeight);
        out.putDouble(otherWeight);
        out.putDouble(mean);
    }

    void read(StateReader in) throws IOException {
        clickWeight = in.getSum();
        otherWeight = in.getSum();
        mean = in.getSum();
    }
}
