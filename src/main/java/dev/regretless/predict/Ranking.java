package dev.regretless.predict;

import dev.regretless.learn.math.Logistic;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The scores of one auction's candidates, and the order in which to show them. */
public final class Ranking {
    /** Up to this many are selected without a sort. */
    private static final int FEW = 32;

    private final double[] logits;
    private final double[] noises;
    private final double[] bids;

    /** What a bid of 1 is worth for a candidate's click: as exploration has drawn it, and as it is expected. */
    private final @Nullable IntToDoubleFunction drawnWorth;

    private final IntToDoubleFunction worth;

    /**
     * @param noises how far exploration moves each logit. That changes a candidate's place, but not its probability.
     * @param bids one for each candidate, or none to rank by probability
     */
    Ranking(double[] logits, double[] noises, double[] bids) {
        this(logits, noises, bids, null, candidate -> 1);
    }

    private Ranking(
            double[] logits,
            double[] noises,
            double[] bids,
            @Nullable IntToDoubleFunction drawnWorth,
            IntToDoubleFunction worth) {
        this.logits = logits;
        this.noises = noises;
        this.bids = bids;
        this.drawnWorth = drawnWorth;
        this.worth = worth;
    }

    /**
     * Returns this ranking with bids that are for an outcome. While its value is not known, that leaves the order
     * alone.
     */
    Ranking per(Ranking outcome, IntToDoubleFunction meanValues, BidTerms terms) {
        IntToDoubleFunction values = terms.perValue() ? meanValues : i -> 1;
        return new Ranking(
                logits,
                noises,
                bids,
                i -> {
                    double value = values.applyAsDouble(i);
                    return outcome.drawn(i) * (Double.isNaN(value) ? 1 : value);
                },
                i -> terms.worthOf(outcome.probability(i), values.applyAsDouble(i)));
    }

    private double drawn(int candidate) {
        return Logistic.sigmoid(logits[candidate] + noises[candidate]);
    }

    /** Returns what showing a candidate is expected to earn. With no bids, each counts as 1. */
    public double value(int candidate) {
        return bid(candidate) * probability(candidate) * worth.applyAsDouble(candidate);
    }

    private double bid(int candidate) {
        return bids.length == 0 ? 1 : bids[candidate];
    }

    public double probability(int candidate) {
        return Logistic.sigmoid(logits[candidate]);
    }

    /** Returns the indexes of the best few candidates, the best first. Those that tie keep their order. */
    public int[] best(int most) {
        double[] scores = new double[logits.length];
        for (int i = 0; i < scores.length; i++) {
            if (drawnWorth != null) {
                scores[i] = bid(i) * drawn(i) * drawnWorth.applyAsDouble(i);
            } else {
                scores[i] = bids.length == 0 ? logits[i] + noises[i] : bids[i] * drawn(i);
            }
        }
        return most <= FEW && most < scores.length
                ? selectFew(scores, most)
                : Arrays.copyOf(sort(scores), Math.min(most, scores.length));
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
