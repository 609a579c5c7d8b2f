package dev.regretless.feature;

/** The one rule by which a number may widen a scale that is learned from the data, such as a variance or a maximum. */
public final class Scales {
    private static final double LEAST_GROWTH = 0.05;
    private static final double YOUTH = 50;

    private Scales() {}

    /**
     * Returns the most that one value may add to a scale. A wild value then moves it by a twentieth, and a real change
     * of unit is followed within some hundreds of rows. A young scale may grow faster, and one of 0 without limit.
     *
     * @param count how many values the scale rests on
     */
    public static double mostGrowth(double scale, double count) {
        return scale > 0 ? scale * Math.max(LEAST_GROWTH, YOUTH / count) : Double.POSITIVE_INFINITY;
    }

    /** Returns a deviation from the mean, cut to what may be added to a sum of squared deviations. */
    public static double cut(double deviation, double squares, double count) {
        double most = mostGrowth(squares, count);
        return deviation * deviation > most ? Math.copySign(Math.sqrt(most), deviation) : deviation;
    }
}
