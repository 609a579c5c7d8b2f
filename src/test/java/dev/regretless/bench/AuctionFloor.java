package dev.regretless.bench;

import java.util.Map;
import java.util.SplittableRandom;

/**
 * How fast plain Java can score an auction on one core. It has no checks, kinds or order, and its weights are random. A
 * feature has five numbers, which is what a logit of {@code auto} needs, and a vector of factors.
 */
final class AuctionFloor {
    private static final int SLOT_BITS = 17;
    private static final int NUMBERS = 5;
    private static final int RANK = 16;
    private static final int WIDTH = NUMBERS + RANK;
    private static final int CROSSES = 2;

    private final float[] table = new float[WIDTH << SLOT_BITS];
    private final boolean interacts;

    /** What some features add, and the hashes of those that are crossed. */
    record Sums(float[] numbers, int[] crossed) {}

    AuctionFloor(boolean interacts) {
        this.interacts = interacts;
        var random = new SplittableRandom(1);
        for (int i = 0; i < table.length; i++) {
            table[i] = random.nextFloat() / 100;
        }
    }

    private static int slot(int hash) {
        return WIDTH * (hash * 0x9e3779b1 >>> (Integer.SIZE - SLOT_BITS));
    }

    Sums fold(Map<String, String> features) {
        var sums = new Sums(new float[interacts ? WIDTH : NUMBERS], new int[CROSSES]);
        int count = 0;
        for (Map.Entry<String, String> feature : features.entrySet()) {
            int hash = 31 * feature.getKey().hashCode() + feature.getValue().hashCode();
            sums.crossed[count++ % CROSSES] = hash;
            for (int i = 0, at = slot(hash); i < sums.numbers.length; i++) {
                sums.numbers[i] += table[at + i];
            }
        }
        return sums;
    }

    double probability(Sums context, Sums candidate) {
        float[] a = context.numbers;
        float[] b = candidate.numbers;
        double logit =
                a[0] + b[0] + (a[1] + b[1]) / Math.sqrt(1 + a[2] + b[2]) + (a[3] + b[3]) / Math.sqrt(1 + a[4] + b[4]);
        for (int i = NUMBERS; i < a.length; i++) {
            logit += a[i] * b[i];
        }
        for (int i = 0; interacts && i < CROSSES; i++) {
            logit += table[slot(31 * context.crossed[i] + candidate.crossed[i])];
        }
        return 1 / (1 + Math.exp(-logit));
    }
}
