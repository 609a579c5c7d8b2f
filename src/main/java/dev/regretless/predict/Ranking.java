package dev.regretless.predict;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The scores of one auction's candidates, and the order in which to show them. */
public final class Ranking {
    /** Up to this many are selected without a sort. */
    private static final int FEW = 32;

    private final double[] logits;
    private final double[] bids;

    /** The variance of the logarithm of each candidate's value. Only an auction that explores may ask. */
    private final IntToDoubleFunction variance;

    private final @Nullable Worth worth;
    private final Exploration.@Nullable Draw draw;

    /** What a bid of 1 is worth for a candidate's click: as it is expected, and as it counts for the order. */
    private record Worth(IntToDoubleFunction expected, IntToDoubleFunction ranked) {}

    /**
     * @param variances those of the logits, or none if it does not explore
     * @param bids one for each candidate, or none to rank by probability
     */
    Ranking(double[] logits, double[] variances, double[] bids) {
        this(logits, bids, i -> variances[i] * square(Logistic.sigmoid(-logits[i])), null, null);
    }

    private Ranking(
            double[] logits,
            double[] bids,
            IntToDoubleFunction variance,
            @Nullable Worth worth,
            Exploration.@Nullable Draw draw) {
        this.logits = logits;
        this.bids = bids;
        this.variance = variance;
        this.worth = worth;
        this.draw = draw;
    }

    private static double square(double x) {
        return x * x;
    }

    /**
     * Returns this ranking with bids that are for an outcome. While its value is not known, that leaves the order
     * alone.
     */
    Ranking per(Ranking outcome, IntToDoubleFunction meanValues, BidTerms terms) {
        IntToDoubleFunction values = terms.perValue() ? meanValues : i -> 1;
        var ofOutcome = new Worth(i -> terms.worthOf(outcome.probability(i), values.applyAsDouble(i)), i -> {
            double value = values.applyAsDouble(i);
            return outcome.probability(i) * (Double.isNaN(value) ? 1 : value);
        });
        return new Ranking(
                logits, bids, i -> variance.applyAsDouble(i) + outcome.variance.applyAsDouble(i), ofOutcome, null);
    }

    /** Returns this ranking in an order that {@link Exploration} has drawn. No probability or value changes. */
    Ranking explored(double width, RandomGenerator random) {
        double[] means = new double[logits.length];
        double[] deviations = new double[logits.length];
        for (int i = 0; i < means.length; i++) {
            means[i] = Logarithm.of(Math.max(Double.MIN_NORMAL, rankedValue(i)));
            deviations[i] = width * Math.sqrt(variance.applyAsDouble(i));
        }
        return means.length == 0
                ? this
                : new Ranking(logits, bids, variance, worth, new Exploration(means, deviations).draw(random));
    }

    /** Returns the chance that the first candidate had of coming first, or NaN if the order was not drawn. */
    public double propensity() {
        return draw == null ? Double.NaN : draw.propensity();
    }

    private double rankedValue(int candidate) {
        return bid(candidate) * probability(candidate) * (worth == null ? 1 : worth.ranked.applyAsDouble(candidate));
    }

    /** Returns what showing a candidate is expected to earn. With no bids, each counts as 1. */
    public double value(int candidate) {
        return bid(candidate) * probability(candidate) * (worth == null ? 1 : worth.expected.applyAsDouble(candidate));
    }

    private double bid(int candidate) {
        return bids.length == 0 ? 1 : bids[candidate];
    }

    public double probability(int candidate) {
        return Logistic.sigmoid(logits[candidate]);
    }

    /** Returns the indexes of the best few candidates, the best first. Those that tie keep their order. */
    public int[] best(int most) {
        double[] scores = scores();
        return most <= FEW && most < scores.length
                ? selectFew(scores, most)
                : Arrays.copyOf(sort(scores), Math.min(most, scores.length));
    }

    private double[] scores() {
        if (draw != null) {
            return draw.scores();
        } else if (bids.length == 0 && worth == null) {
            return logits;
        }
        double[] scores = new double[logits.length];
        for (int i = 0; i < scores.length; i++) {
            scores[i] = rankedValue(i);
        }
        return scores;
    }

    /** Keeps the best so far in order. Nearly every other score is only compared with the last of those. */
    private static int[] selectFew(double[] scores, int most) {
        int[] best = new int[most];
        double least = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < scores.length; i++) {
            if (i < most || scores[i] > least) {
                int at = Math.min(i, most - 1);
                for (; at > 0 && scores[best[at - 1]] < scores[i]; at--) {
                    best[at] = best[at - 1];
                }
                best[at] = i;
                least = scores[best[Math.min(i, most - 1)]];
            }
        }
        return best;
    }

    private static int[] sort(double[] scores) {
        int[] order = new int[scores.length];
        Arrays.setAll(order, i -> i);
        int[] spare = new int[order.length];
        // A merge sort, since the JDK sorts indexes only as objects, which would cost a tenth of an auction.
        for (int run = 1; run < order.length; run *= 2) {
            for (int from = 0; from < order.length; from += 2 * run) {
                merge(
                        scores,
                        order,
                        from,
                        Math.min(order.length, from + run),
                        Math.min(order.length, from + 2 * run),
                        spare);
            }
            int[] merged = spare;
            spare = order;
            order = merged;
        }
        return order;
    }

    private static void merge(double[] scores, int[] order, int from, int middle, int to, int[] into) {
        int left = from;
        int right = middle;
        int at = from;
        while (left < middle && right < to) {
            // The sign of the difference is used as a number, because a branch on it would be mispredicted half the
            // time.
            int takesRight = (int) (Double.doubleToRawLongBits(scores[order[left]] - scores[order[right]]) >>> 63);
            into[at++] = order[left + (right - left) * takesRight];
            right += takesRight;
            left += 1 - takesRight;
        }
        for (int rest = left < middle ? left : right; at < to; ) {
            into[at++] = order[rest++];
        }
    }
}
