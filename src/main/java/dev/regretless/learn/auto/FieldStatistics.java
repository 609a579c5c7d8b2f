package dev.regretless.learn.auto;

import dev.regretless.feature.Scales;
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
    private static final double NUMBER_FADING = 1e-5;

    final Rarity rarity = new Rarity();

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

    /** Adds the level of one of the field's categories. {@code fading} sets how fast old ones are forgotten. */
    void observeCategory(double level, double fading) {
        observe(level - mean, fading);
    }

    void observeNumber(double level) {
        observe(Scales.cut(level - mean, variance / share, 1 / share), NUMBER_FADING);
    }

    private void observe(double deviation, double leastShare) {
        mean += share * deviation;
        variance += share * (deviation * deviation * (1 - share) - variance);
        if (share > leastShare) {
            share /= 1 + share;
        }
    }

    /** Adds the derivative of the loss with respect to the logarithm of the field's prior variance. */
    void observeSlope(double slope) {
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
