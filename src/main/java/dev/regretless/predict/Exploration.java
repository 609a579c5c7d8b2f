package dev.regretless.predict;

import dev.regretless.learn.math.Exponential;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Chooses an auction's winner by Thompson sampling, such that the chance of that choice is known exactly.
 *
 * <p>The logarithm of each candidate's value is taken to be normal, and independent of the others. Each one's chance
 * to be the highest is integrated over a few levels, and the winner is then drawn from those chances. So an error of
 * the integral changes the policy a little, and never makes a propensity wrong.
 *
 * <p>The whole posterior explores more than a campaign lives to repay, and a narrower one never tries a new ad against
 * a good one. So the deviations are scaled by one of three widths, which is mostly a fifth and now and then nearly 1.
 */
public final class Exploration {
    /** The most that a caller may scale the widths by. */
    public static final double MAX_WIDTH = 100;

    private static final double[] WIDTHS = {0.8, 0.43, 0.21};
    private static final double[] WIDTH_CHANCES = {0.04, 0.08, 0.88};

    /** With this, candidates that tie take turns. */
    private static final double LEAST_DEVIATION = 1e-9;

    private static final int LEVELS = 16;

    /** The normal distribution is cut off at these many standard deviations. */
    private static final double LOWEST = -3;

    private static final double HIGHEST = 4.5;
    private static final int STEPS_A_DEVIATION = 64;
    private static final int STEPS = (int) ((HIGHEST - LOWEST) * STEPS_A_DEVIATION);
    private static final double[] LOG_NORMAL_CDF = logNormalCdf();

    private final double[] means;
    private final double[] deviations;

    /**
     * What was drawn.
     *
     * @param scores for each candidate, which give the order
     * @param propensity the chance that the first of that order had of being first
     */
    public record Draw(double[] scores, double propensity) {}

    /** Takes the mean and the standard deviation of the logarithm of each candidate's value. There must be one. */
    public Exploration(double[] means, double[] deviations) {
        this.means = means;
        this.deviations = new double[means.length];
        Arrays.setAll(this.deviations, i -> deviations[i] > LEAST_DEVIATION ? deviations[i] : LEAST_DEVIATION);
    }

    /**
     * Draws a width, then between which two levels the highest value lies, then whose it is, and an order for the rest.
     */
    public Draw draw(RandomGenerator random) {
        List<Integral> integrals = integrals();
        Integral drawn = integrals.get(pick(WIDTH_CHANCES, 1, random));
        int level = pick(drawn.masses, 1, random);
        double[] scores = new double[means.length];
        Arrays.setAll(scores, i -> drawn.riseOf(i, level));
        int winner = pick(scores, drawn.rises[level], random);
        Arrays.setAll(scores, i -> means[i] + drawn.width * deviations[i] * random.nextGaussian());
        scores[winner] = Double.MAX_VALUE;
        return new Draw(scores, chanceOf(winner, integrals));
    }

    /** Never returns a place whose chance is 0, however the sum is rounded. */
    private static int pick(double[] chances, double total, RandomGenerator random) {
        double left = total * random.nextDouble();
        int picked = 0;
        for (int i = 0; i < chances.length && left >= 0; i++) {
            picked = chances[i] > 0 ? i : picked;
            left -= chances[i];
        }
        return picked;
    }

    /** Returns each candidate's chance to come first. */
    double[] chances() {
        List<Integral> integrals = integrals();
        return IntStream.range(0, means.length)
                .mapToDouble(i -> chanceOf(i, integrals))
                .toArray();
    }

    private List<Integral> integrals() {
        return DoubleStream.of(WIDTHS).mapToObj(Integral::new).toList();
    }

    private static double chanceOf(int candidate, List<Integral> integrals) {
        double chance = 0;
        for (int w = 0; w < WIDTHS.length; w++) {
            Integral it = integrals.get(w);
            for (int k = 1; k < LEVELS; k++) {
                chance +=
                        it.masses[k] > 0 ? WIDTH_CHANCES[w] * it.masses[k] * it.riseOf(candidate, k) / it.rises[k] : 0;
            }
        }
        return Math.min(1, chance);
    }

    /**
     * The distribution of the highest value, at one width. The chance that it lies between two levels is shared out by
     * how much the logarithm of each candidate's distribution function rises there.
     */
    private final class Integral {
        final double width;
        final double[] levels;

        /** From the level before to each: the sum of those rises, and that chance. */
        final double[] rises = new double[LEVELS];

        final double[] masses = new double[LEVELS];

        Integral(double width) {
            this.width = width;
            this.levels = levels(width);
            double[] logs = new double[LEVELS];
            for (int i = 0; i < means.length; i++) {
                double perDeviation = 1 / (width * deviations[i]);
                for (int k = 0; k < LEVELS && (levels[k] - means[i]) * perDeviation < HIGHEST; k++) {
                    logs[k] += logCdf((levels[k] - means[i]) * perDeviation);
                }
            }
            double total = Exponential.of(logs[LEVELS - 1]) - Exponential.of(logs[0]);
            for (int k = 1; k < LEVELS; k++) {
                rises[k] = logs[k] - logs[k - 1];
                masses[k] = rises[k] > 0 ? (Exponential.of(logs[k]) - Exponential.of(logs[k - 1])) / total : 0;
            }
        }

        double riseOf(int candidate, int level) {
            double perDeviation = 1 / (width * deviations[candidate]);
            return logCdf((levels[level] - means[candidate]) * perDeviation)
                    - logCdf((levels[level - 1] - means[candidate]) * perDeviation);
        }
    }

    /** They span the highest value. They are closest at the bottom, where the best-known candidates decide. */
    private double[] levels(double width) {
        double least = Double.NEGATIVE_INFINITY;
        double most = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < means.length; i++) {
            least = Math.max(least, means[i] + LOWEST * width * deviations[i]);
            most = Math.max(most, means[i] + HIGHEST * width * deviations[i]);
        }
        double[] levels = new double[LEVELS];
        for (int k = 0; k < LEVELS; k++) {
            levels[k] = least + (most - least) * k * k / ((LEVELS - 1) * (LEVELS - 1));
        }
        return levels;
    }

    private static double logCdf(double z) {
        if (z >= HIGHEST) {
            return 0;
        }
        double position = Math.max(0, z - LOWEST) * STEPS_A_DEVIATION;
        int step = Math.min(STEPS - 1, (int) position);
        return LOG_NORMAL_CDF[step] + (position - step) * (LOG_NORMAL_CDF[step + 1] - LOG_NORMAL_CDF[step]);
    }

    private static double[] logNormalCdf() {
        double[] table = new double[STEPS + 1];
        double above = 0;
        for (int step = STEPS - 1; step >= 0; step--) {
            double z = LOWEST + (step + 0.5) / STEPS_A_DEVIATION;
            above += StrictMath.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) / STEPS_A_DEVIATION;
            table[step] = StrictMath.log1p(-above);
        }
        return table;
    }
}
