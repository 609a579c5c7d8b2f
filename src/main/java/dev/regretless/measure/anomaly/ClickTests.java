package dev.regretless.measure.anomaly;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.measure.ScoreSums;

/** Tests on counts of clicks, which are taken as Poisson. */
public final class ClickTests {
    private static final double MAX_PEARSON = 1e9;

    private ClickTests() {}

    /** Returns the log-likelihood ratio, in nats, of a count's own mean against an expected one. */
    public static double surprise(double observed, double expected) {
        if (expected <= 0) {
            return 0;
        }
        return (observed > 0 ? observed * Logarithm.of(observed / expected) : 0) - observed + expected;
    }

    /** Returns the same for two counts, of each having a rate of its own against both having one. */
    public static double surprise(double clicks, double exposure, double otherClicks, double otherExposure) {
        double rate = (clicks + otherClicks) / (exposure + otherExposure);
        return surprise(clicks, exposure * rate) + surprise(otherClicks, otherExposure * rate);
    }

    /** Compares two multiples of the expected count, in nats. It is 0 at about their geometric mean. */
    public static double likelihoodRatio(double clicks, double expected, double faulty, double healthy) {
        return clicks * Logarithm.of(faulty / healthy) - expected * (faulty - healthy);
    }

    /** Returns Pearson's statistic for a part's clicks at the baseline's rate. Its mean is about 1 if that is true. */
    static double pearson(ScoreSums part, ScoreSums baseline) {
        double expected = part.weight() * baseline.rate();
        double error = part.clicks() - expected;
        return Math.min(
                MAX_PEARSON,
                error * error / (baseline.observationWeight() * Math.max(expected, baseline.observationWeight())));
    }

    /** Whether one of two figures is over {@code factor} times the other. */
    static boolean differ(double a, double b, double factor) {
        return a > factor * b || b > factor * a;
    }
}
