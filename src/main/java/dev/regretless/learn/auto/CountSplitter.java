package dev.regretless.learn.auto;

import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * Splits a row of counts into batches of growing size. Each batch's clicks are drawn without replacement, so the
 * batches are distributed as those of the same examples shuffled. With the same share of clicks in each, one batch
 * would give away the next, and the blend would learn to trust whatever memorises fastest.
 */
final class CountSplitter {
    private static final double GROWTH = 2;

    /** Up to this many draws are made one by one. More are approximated by a normal distribution. */
    private static final int MAX_DRAWS = 256;

    private CountSplitter() {}

    static void split(double clicks, double others, double firstSize, long seed, Consumer<Labels> step) {
        var random = new SplittableRandom(seed);
        boolean clicksAreRarer = clicks <= others;
        double rarer = Math.min(clicks, others);
        double commoner = Math.max(clicks, others);
        for (double size = Math.max(1, Math.floor(firstSize)); 2 * size <= rarer + commoner; size *= GROWTH) {
            double drawn = Math.min(Math.min(size, rarer), hypergeometric(rarer + commoner, rarer, size, random));
            double rest = Math.min(commoner, size - drawn);
            step.accept(clicksAreRarer ? new Labels(drawn, rest, true) : new Labels(rest, drawn, true));
            rarer -= drawn;
            commoner -= rest;
        }
        step.accept(clicksAreRarer ? new Labels(rarer, commoner, true) : new Labels(commoner, rarer, true));
    }

    /** Draws the size of the overlap of two random subsets of a population. */
    private static double hypergeometric(double population, double first, double second, SplittableRandom random) {
        double draws = Math.min(first, second);
        double marked = Math.max(first, second);
        if (draws > MAX_DRAWS) {
            double share = marked / population;
            // The sum of three uniform numbers is near enough to normal, and is the same on every JDK.
            double normal = 2 * (random.nextDouble() + random.nextDouble() + random.nextDouble()) - 3;
            double deviation = Math.sqrt(draws * share * (1 - share) * (1 - draws / population));
            return Math.max(0, Math.rint(draws * share + normal * deviation));
        }
        double hits = 0;
        for (int drawn = 0; drawn + 1 <= draws; drawn++) {
            hits += random.nextDouble() * (population - drawn) < marked - hits ? 1 : 0;
        }
        return hits;
    }
}
