package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Detects concept drift in the stream as a whole. While the learner is calibrated, the residual has mean 0 at every
 * score. After the true rates change, the scores are overconfident, so the mean of residual times score becomes
 * positive. A faded sum of that product is tested against its standard deviation.
 */
final class StreamChanges {
    /** The least Fisher information between two flips of the {@link #era}. */
    private static final double SHORTEST_ERA = 100;

    /** From this information since the last alarm, the threshold rises, as a false alarm has had more chances. */
    private static final double QUIET = 2500;

    /** The test adds this to the spread of the scores. Where all rows are alike, scores are only noise. */
    private static final double LEAST_SPREAD = 0.2;

    private final double memory;
    private final double threshold;
    private double sum;
    private double variance;
    private double sinceAlarm;
    private double sinceFlip = SHORTEST_ERA;
    private double era = 1;

    StreamChanges(Constants constants) {
        memory = constants.of(Constant.STREAM_MEMORY);
        threshold = constants.of(Constant.STREAM_DEVIATIONS) * constants.of(Constant.STREAM_DEVIATIONS);
    }

    /**
     * Returns 1 or −1, which flips at a change. Each slot stores it, so another sign marks a feature that has not been
     * updated since the change.
     */
    double era() {
        return era;
    }

    /** Adds a step, whose score is its logit minus the offset, and returns whether a change is detected. */
    boolean observe(double score, Labels labels, Derivatives d) {
        double kept = 1 / (1 + d.ageing() / memory);
        // A heavy row counts as one of unit information, since one row cannot show that the whole stream has changed.
        double scale = d.curvature() > 1 ? 1 / Math.sqrt(d.curvature()) : 1;
        sum = sum * kept + d.gradient() * score * scale;
        variance = variance * kept * kept
                + labels.variance(d) * (score * score + LEAST_SPREAD * LEAST_SPREAD) * scale * scale;
        sinceAlarm += d.ageing();
        sinceFlip += d.ageing();
        if (sum <= 0
                || sum * sum <= threshold * variance
                || sum * sum <= (threshold + 2 * Logarithm.of(Math.max(1, sinceAlarm / QUIET))) * variance) {
            return false;
        }
        sum = 0;
        sinceAlarm = 0;
        if (sinceFlip >= SHORTEST_ERA) {
            era = -era;
            sinceFlip = 0;
        }
        return true;
    }

    void write(StateSink out) {
        out.putDoubles(new double[] {sum, variance, sinceAlarm, sinceFlip});
        out.putBoolean(era > 0);
    }

    void read(StateReader in) throws IOException {
        sum = in.getDouble();
        variance = in.getSum();
        sinceAlarm = in.getSum();
        sinceFlip = in.getSum();
        era = in.getBoolean() ? 1 : -1;
    }
}
