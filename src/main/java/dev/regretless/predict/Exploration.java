package dev.regretless.predict;

import dev.regretless.learn.math.Exponential;
import java.util.Arrays;
import java.util.random.RandomGenerator;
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
        Arrays.setAll(this.deviations, i -> Math.max(LEAST_DEVIATION, deviations[i]));
    }

    /** Draws the winner, and an order for the rest. */
    public Draw draw(RandomGenerator random) {
        double[] chances = chances();
        int winner = pick(chances, random);
        double width = WIDTHS[pick(WIDTH_CHANCES, random)];
        double[] scores = new double[means.length];
        Arrays.setAll(scores, i -> means[i] + width * deviations[i] * random.nextGaussian());
        scores[winner] = Double.MAX_VALUE;
        return new Draw(scores, chances[winner]);
    }

    /** Never returns a place whose chance is 0, however the sum is rounded. */
    private static int pick(double[] chances, RandomGenerator random) {
        double left = random.nextDouble();
        int picked = 0;
        for (int i = 0; i < chances.length && left >= 0; i++) {
            picked = chances[i] > 0 ? i : picked;
            left -= chances[i];
        }
        return picked;
    }

    /** Returns each candidate's chance to come first. */
    double[] chances() {
        double[] chances = new double[means.length];
        for (int w = 0; w < WIDTHS.length; w++) {
            addChances(WIDTHS[w], WIDTH_CHANCES[w], chances);
        }
        double total = 0;
        for (double chance : chances) {
            total += chance;
        }
        for (int i = 0; i < chances.length; i++) {
            chances[i] /= total;
        }
        return chances;
    }

    /**
     * The chance that the highest value lies between two levels is shared out by how much the logarithm of each
     * candidate's distribution function rises there.
     */
    private void addChances(double width, double weight, double[] chances) {
        double[] levels = levels(width);
        int[] contenders = IntStream.range(0, means.length)
                .filter(i -> means[i] + HIGHEST * width * deviations[i] > levels[0])
                .toArray();
        double[] own = new double[contenders.length * LEVELS];
        double[] ofHighest = new double[LEVELS];
        for (int c = 0; c < contenders.length; c++) {
            double mean = means[contenders[c]];
            double perDeviation = 1 / (width * deviations[contenders[c]]);
            for (int k = 0; k < LEVELS && (levels[k] - mean) * perDeviation < HIGHEST; k++) {
                own[c * LEVELS + k] = logCdf((levels[k] - mean) * perDeviation);
                ofHighest[k] += own[c * LEVELS + k];
            }
        }
        for (int k = 1; k < LEVELS; k++) {
            double rise = ofHighest[k] - ofHighest[k - 1];
            double mass = weight * (Exponential.of(ofHighest[k]) - Exponential.of(ofHighest[k - 1]));
            double perRise = rise > 0 ? mass / rise : 0;
            for (int c = 0; c < contenders.length; c++) {
                chances[contenders[c]] += perRise * (own[c * LEVELS + k] - own[c * LEVELS + k - 1]);
            }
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
        double position = (z - LOWEST) * STEPS_A_DEVIATION;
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
