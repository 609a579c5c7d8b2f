package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * What is learned about one field across its features: how wide their prior should be, and the mean and spread of
 * their level. The level is the logarithm of a number, or of how often a category has been seen.
 */
final class FieldStatistics {
    private static final double MAX_DEVIATIONS = 4;
    private static final double MAX_FACTOR = 1000;

    /** The factor on the prior's precision, and its square root, which is the factor on the prior count. */
    double precisionFactor = 1;

    double countFactor = 1;

    private double priorSlope;
    private double priorSquares = 0.5;

    /** The share that the next level gets in the running mean. It is 1/n at first. */
    private double share = 1;

    private double mean;
    private double variance;
    private double inverseDeviation;

    double centred(double level) {
        return share < 1 ? level - mean : 0;
    }

    double standardised(double level) {
        double deviations = (level - mean) * inverseDeviation;
        return Math.abs(deviations) > MAX_DEVIATIONS ? Math.copySign(MAX_DEVIATIONS, deviations) : deviations;
    }

    /**
     * Adds one of the field's features.
     *
     * @param leastShare sets how fast old levels are forgotten
     * @param slope the derivative of the loss with respect to the logarithm of the field's prior variance
     */
    void observe(double level, double leastShare, double slope) {
        double deviation = level - mean;
        mean += share * deviation;
        variance += share * (deviation * (level - mean) - variance);
        if (share > leastShare) {
            share /= 1 + share;
        }
        priorSlope += slope;
        priorSquares += slope * slope;
    }

    /** Takes an AdaGrad step on the prior, with the slopes that have been observed since the last call. */
    void updatePrior(double rate) {
        double step = Math.max(-1, Math.min(1, rate * priorSlope / Math.sqrt(priorSquares)));
        priorSlope = 0;
        // (2 + s)/(2 − s) is close to e^s.
        setFactor(precisionFactor * (2 + step) / (2 - step));
        inverseDeviation = variance > 1e-12 ? 1 / Math.sqrt(variance) : 0;
    }

    private void setFactor(double factor) {
        precisionFactor = Math.max(1 / MAX_FACTOR, Math.min(MAX_FACTOR, factor));
        countFactor = Math.sqrt(precisionFactor);
    }

    void write(StateSink out) {
        out.putDoubles(
                new double[] {precisionFactor, priorSlope, priorSquares, share, mean, variance, inverseDeviation});
    }

    void read(StateReader in) throws IOException {
        setFactor(in.getDouble());
        priorSlope = in.getDouble();
        priorSquares = in.getSum();
        share = in.getSum();
        mean = in.getDouble();
        variance = in.getDouble();
        inverseDeviation = in.getSum();
    }
}
