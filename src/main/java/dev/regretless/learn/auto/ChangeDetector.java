package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Notices when the stream as a whole has changed. While a learner is right, the residual has mean 0 whatever its score
 * was. When the true rates move, what the score claimed turns out overstated, and residual times score turns positive.
 */
final class ChangeDetector {

    /** How far it looks back, as Σp(1 − p). */
    private static final double MEMORY = 60;

    private static final double DEVIATIONS = 3.6;
    private static final double PATIENCE = 5.5;
    private double sum;
    private double variance;
    private double quiet;

    /** Takes an example's score, which is its logit less the offset, and returns whether a change is now certain. */
    boolean observe(double score, double residual, double weight) {
        double curvature = Logistic.curvature(residual);
        double kept = 1 / (1 + weight * curvature / MEMORY);
        sum = sum * kept + weight * residual * score;
        // Half as expected and half as met, so that one rare click is no proof.
        variance = variance * kept * kept + weight * weight * score * score * (curvature + residual * residual) / 2;
        quiet += weight * curvature;
        // The longer all has been well, the more chances a false alarm has had, and the more it would throw away.
        boolean changed = sum > 0
                && sum * sum > DEVIATIONS * DEVIATIONS * variance
                && sum * sum > (PATIENCE + 2 * Logarithm.of(1 + quiet / MEMORY)) * variance;
        if (changed) {
            sum = 0;
            quiet = 0;
        }
        return changed;
    }

    void write(StateSink out) {
        out.putDouble(sum);
        out.putDouble(variance);
        out.putDouble(quiet);
    }

    void read(StateReader in) throws IOException {
        sum = in.getDouble();
        variance = in.getDouble();
        quiet = in.getDouble();
    }
}
