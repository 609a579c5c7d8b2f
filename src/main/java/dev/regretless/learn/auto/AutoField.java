package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** What {@link Auto} knows about one field as a whole. */
final class AutoField {
    private static final double STEP_DAMPING = 0.5;
    private static final double MAX_DEVIATIONS = 4;
    private static final double MAX_TIGHTNESS = 1000;

    /** By how much the narrow filter's prior precision is multiplied. */
    private double tightness = 1;

    private double slope;
    private double slopeSquares;

    /** The running mean and variance of its level: the logarithm of a number, or of a category's count. */
    private double seen;

    private double mean;
    private double variance;
    private double inverseDeviation;

    double tightness() {
        return tightness;
    }

    double centred(double level) {
        return seen > 0 ? level - mean : 0;
    }

    double standardised(double level) {
        double deviations = (level - mean) * inverseDeviation;
        return Math.abs(deviations) > MAX_DEVIATIONS ? Math.copySign(MAX_DEVIATIONS, deviations) : deviations;
    }

    /**
     * Counts one of its features.
     *
     * @param leastShare the least weight that a new level gets, which is how fast old ones are forgotten
     * @param priorSlope the loss's derivative in the logarithm of the field's prior variance
     */
    void observe(double level, double leastShare, double priorSlope) {
        double share = ++seen * leastShare < 1 ? 1 / seen : leastShare;
        double step = level - mean;
        mean += share * step;
        variance += share * (step * (level - mean) - variance);
        slope += priorSlope;
        slopeSquares += priorSlope * priorSlope;
    }

    /** Moves the prior by an AdaGrad step on what has been observed since the last call. */
    void settle() {
        double step = Math.max(-1, Math.min(1, slope / Math.sqrt(STEP_DAMPING + slopeSquares)));
        // (2 + s)/(2 − s) is close to e^s.
        tightness = Math.max(1 / MAX_TIGHTNESS, Math.min(MAX_TIGHTNESS, tightness * (2 + step) / (2 - step)));
        slope = 0;
        inverseDeviation = variance > 1e-12 ? 1 / Math.sqrt(variance) : 0;
    }

    void write(StateSink out) {
        out.putDoubles(new double[] {tightness, slope, slopeSquares, seen, mean, variance, inverseDeviation});
    }

    void read(StateReader in) throws IOException {
        tightness = in.getDouble();
        slope = in.getDouble();
        slopeSquares = in.getDouble();
        seen = in.getDouble();
        mean = in.getDouble();
        variance = in.getDouble();
        inverseDeviation = in.getDouble();
    }
}
