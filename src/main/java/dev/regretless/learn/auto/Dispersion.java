package dev.regretless.learn.auto;

import dev.regretless.state.StateSink;
import dev.regretless.state.StateReader;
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

    void add(Labels labels) {
        if (labels.clicks() > 0) { clickWeight += SHARE * ((labels.counted() ? 1 : labels.clicks()) - clickWeight); }
        if (labels.others() > 0) { otherWeight += SHARE * ((labels.counted() ? 1 : labels.others()) - otherWeight); }
    }

    /** Returns the variance of the gradient for each unit of Fisher information, at a step's predicted rate. */
    double at(Labels labels, Derivatives d) {
        double p = (d.gradient() + labels.clicks()) / labels.weight();
        return Math.max(1, (1 - p) * clickWeight + p * otherWeight);
    }

    void write(StateSink out) { out.putDouble(clickWeight); out.putDouble(otherWeight); }

    void read(StateReader in) throws IOException { clickWeight = in.getSum(); otherWeight = in.getSum(); }
}
