package dev.regretless.migrate;

import dev.regretless.learn.auto.Constant;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * What {@link FirstAuto} knew about one field: its prior, and the mean and variance of its level.
 *
 * @param sightings how many features the mean and the variance have counted
 */
record FirstAutoField(
        double precisionFactor,
        double priorSlope,
        double priorSquares,
        double sightings,
        double mean,
        double variance,
        double inverseDeviation) {
    private static final double NARROW_VARIANCE = 0.17;
    private static final double PRIOR_DAMPING = 0.5;
    private static final double CATEGORY_FADING = 0.01;
    private static final double NUMBER_FADING = 1e-5;
    private static final double LEAST_LEVEL = 1e-3;

    static FirstAutoField read(StateReader in) throws IOException {
        return new FirstAutoField(
                in.getSum(), in.getDouble(), in.getSum(), in.getSum(), in.getDouble(), in.getDouble(), in.getSum());
    }

    /**
     * Writes today's form, and returns by how much the field's level input has been stretched.
     *
     * <p>The level of a category that has been seen n times was ln(1 + n), and is now another function of n. The new
     * mean and the stretch are estimated from two levels that have the old mean and variance.
     */
    double write(StateSink out, boolean category) {
        double newMean = mean;
        double stretch = 1;
        if (category) {
            double low = Math.max(0, mean - Math.sqrt(Math.max(0, variance)));
            double high = mean + Math.max(LEAST_LEVEL, variance / Math.max(LEAST_LEVEL, mean - low));
            double slope = (todaysLevel(high) - todaysLevel(low)) / (high - low);
            newMean = todaysLevel(low) + slope * (mean - low);
            // Levels beyond today's cap are all alike, and no weight could spread them out again.
            stretch = Math.max(1, slope);
        }
        // The factor was learned for the prior that it gives, so that prior is kept.
        out.putDouble(precisionFactor * Constant.NARROW_VARIANCE.released() / NARROW_VARIANCE);
        out.putDouble(priorSlope);
        out.putDouble(PRIOR_DAMPING + priorSquares);
        out.putDouble(Math.max(1 / (1 + sightings), category ? CATEGORY_FADING : NUMBER_FADING));
        out.putDoubles(new double[] {newMean, Math.max(0, variance), inverseDeviation});
        return stretch;
    }

    private static double todaysLevel(double oldLevel) {
        double seen = Math.min(Constant.LEVEL_CAP.released(), StrictMath.expm1(oldLevel));
        return StrictMath.log(Constant.LEVEL_START.released() + seen);
    }
}
