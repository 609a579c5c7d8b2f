package dev.regretless.learn.auto.revision1;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Detects concept drift in the stream as a whole. While the learner is calibrated, the residual has mean 0 at every
 * score. After the true rates change, the scores are overconfident, so the mean of residual times score becomes
 * positive. The detector tests an exponentially weighted sum of that product against its standard deviation.
 */
final class ChangeDetector {

    /** The memory of the weighted sum, in Fisher information Σp(1 − p). */
    private static final double MEMORY = 60;

    private static final double DEVIATIONS = 3.6;
    private static final double BASE_THRESHOLD = 5.5;
    private double sum;
    private double variance;
    private double sinceAlarm;

    /** Adds an example's score, which is its logit minus the offset, and returns whether a change is detected. */
    boolean observe(double score, double residual, double weight) {
        double curvature = Logistic.curvature(residual);
        double kept = 1 / (1 + weight * curvature / MEMORY);
        sum = sum * kept + weight * residual * score;
        // The variance averages the expected and the observed squared residual, so that one rare click cannot raise an
        // alarm.
        variance = variance * kept * kept + weight * weight * score * score * (curvature + residual * residual) / 2;
        sinceAlarm += weight * curvature;
        // The threshold rises with the time since the last alarm, because a false alarm has had more chances to occur
        // and would discard more evidence.
        boolean changed = sum > 0
                && sum * sum > DEVIATIONS * DEVIATIONS * variance
                && sum * sum > (BASE_THRESHOLD + 2 * Logarithm.of(1 + sinceAlarm / MEMORY)) * variance;
        if (changed) {
            sum = 0;
            sinceAlarm = 0;
        }
        return changed;
    }

    void write(StateSink out) {
        out.putDouble(sum);
        out.putDouble(variance);
        out.putDouble(sinceAlarm);
    }

    void read(StateReader in) throws IOException {
        sum = in.getDouble();
        variance = in.getDouble();
        sinceAlarm = in.getDouble();
    }
}
