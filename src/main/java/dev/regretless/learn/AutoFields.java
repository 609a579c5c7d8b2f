package dev.regretless.learn;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What {@link Auto} knows about each field as a whole, by its coordinate. */
final class AutoFields {
    private static final double STEP_DAMPING = 0.5;
    static final int MAX = 128;

    private static final double MAX_DEVIATIONS = 4;
    private static final double MAX_TIGHTNESS = 1000;

    /** By how much the narrow filter's prior precision is multiplied. */
    private double[] tightness = filled(1);

    private double[] slope = new double[MAX];
    private double[] slopeSquares = new double[MAX];

    /** The running mean and variance of a field's level: the logarithm of a number, or of a category's count. */
    private double[] seen = new double[MAX];

    private double[] mean = new double[MAX];
    private double[] variance = new double[MAX];
    private double[] inverseDeviation = new double[MAX];

    double tightness(int field) {
        return tightness[field];
    }

    double centred(int field, double level) {
        return seen[field] == 0 ? 0 : level - mean[field];
    }

    double standardised(int field, double level) {
        double deviations = (level - mean[field]) * inverseDeviation[field];
        return deviations > MAX_DEVIATIONS
                ? MAX_DEVIATIONS
                : deviations < -MAX_DEVIATIONS ? -MAX_DEVIATIONS : deviations;
    }

    /**
     * Counts one feature of the field.
     *
     * @param leastShare the least weight that a new level gets, which is how fast old ones are forgotten
     * @param priorSlope the loss's derivative in the logarithm of the field's prior variance
     */
    void observe(int field, double level, double leastShare, double priorSlope) {
        double share = ++seen[field] * leastShare < 1 ? 1 / seen[field] : leastShare;
        double step = level - mean[field];
        mean[field] += share * step;
        variance[field] += share * (step * (level - mean[field]) - variance[field]);
        slope[field] += priorSlope;
        slopeSquares[field] += priorSlope * priorSlope;
    }

    /** Moves each prior by an AdaGrad step on what has been observed since the last call. */
    void settle(int fields) {
        for (int f = 0; f < fields; f++) {
            double step = Math.max(-1, Math.min(1, slope[f] / Math.sqrt(STEP_DAMPING + slopeSquares[f])));
            // (2 + s)/(2 − s) is close to e^s.
            tightness[f] = Math.max(1 / MAX_TIGHTNESS, Math.min(MAX_TIGHTNESS, tightness[f] * (2 + step) / (2 - step)));
            slope[f] = 0;
            inverseDeviation[f] = variance[f] > 1e-12 ? 1 / Math.sqrt(variance[f]) : 0;
        }
    }

    void write(StateSink out) {
        Stream.of(tightness, slope, slopeSquares, seen, mean, variance, inverseDeviation)
                .forEach(out::putDoubles);
    }

    void read(StateReader in) throws IOException {
        tightness = in.getDoubles(MAX);
        slope = in.getDoubles(MAX);
        slopeSquares = in.getDoubles(MAX);
        seen = in.getDoubles(MAX);
        mean = in.getDoubles(MAX);
        variance = in.getDoubles(MAX);
        inverseDeviation = in.getDoubles(MAX);
    }

    private static double[] filled(double value) {
        return DoubleStream.generate(() -> value).limit(MAX).toArray();
    }
}
