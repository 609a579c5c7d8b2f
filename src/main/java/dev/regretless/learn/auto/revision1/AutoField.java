package dev.regretless.learn.auto.revision1;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The statistics that {@link AutoRevision1} keeps for one field, across all of the field's features. */
final class AutoField {
    private static final double STEP_DAMPING = 0.5;
    private static final double MAX_DEVIATIONS = 4;
    private static final double MAX_PRECISION_FACTOR = 1000;

    /** The factor on the narrow filter's prior precision for this field. */
    private double precisionFactor = 1;

    private double slope;
    private double slopeSquares;

    /**
     * These four give the running mean and variance of the field's level. The level is the logarithm of a numeric
     * value, or of the number of times that a category has been seen.
     */
    private double seen;

    private double mean;
    private double variance;
    private double inverseDeviation;

    double precisionFactor() {
        return precisionFactor;
    }

    double centred(double level) {
        return seen > 0 ? level - mean : 0;
    }

    double standardised(double level) {
        double deviations = (level - mean) * inverseDeviation;
        return Math.abs(deviations) > MAX_DEVIATIONS ? Math.copySign(MAX_DEVIATIONS, deviations) : deviations;
    }

    /**
     * Adds one of the field's features to the statistics.
     *
     * @param leastShare the smallest weight that a new level gets in the running mean, which sets how fast old levels
     *     are forgotten
     * @param priorSlope the derivative of the loss with respect to the logarithm of the field's prior variance
     */
    void observe(double level, double leastShare, double priorSlope) {
        double share = ++seen * leastShare < 1 ? 1 / seen : leastShare;
        double step = level - mean;
        mean += share * step;
        variance += share * (step * (level - mean) - variance);
        slope += priorSlope;
        slopeSquares += priorSlope * priorSlope;
    }

    /** Takes an AdaGrad step on the prior, with the gradient that has been observed since the last call. */
    void updatePrior() {
        double step = Math.max(-1, Math.min(1, slope / Math.sqrt(STEP_DAMPING + slopeSquares)));
        // (2 + s)/(2 − s) is close to e^s.
        precisionFactor = Math.max(
                1 / MAX_PRECISION_FACTOR, Math.min(MAX_PRECISION_FACTOR, precisionFactor * (2 + step) / (2 - step)));
        slope = 0;
        inverseDeviation = variance > 1e-12 ? 1 / Math.sqrt(variance) : 0;
    }

    void write(StateSink out) {
        out.putDoubles(new double[] {precisionFactor, slope, slopeSquares, seen, mean, variance, inverseDeviation});
    }

    void read(StateReader in) throws IOException {
        precisionFactor = in.getDouble();
        slope = in.getDouble();
        slopeSquares = in.getDouble();
        seen = in.getDouble();
        mean = in.getDouble();
        variance = in.getDouble();
        inverseDeviation = in.getDouble();
    }
}
