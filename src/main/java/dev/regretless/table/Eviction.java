package dev.regretless.table;

import java.util.function.IntPredicate;
import java.util.stream.LongStream;

/**
 * Chooses the features that leave a full {@link Shard}: those with the lowest count ÷ idle time. So a feature seen a
 * hundred times may be idle a hundred times as long as one seen once. Ties are broken by key, so the choice does not
 * depend on the layout.
 */
final class Eviction {
    private Eviction() {}

    /**
     * Returns the test of a slot that stays, when {@code count} of a shard's {@code size} features leave. Those that
     * the row {@code now} has claimed all stay.
     */
    static IntPredicate survivors(long[] words, int stride, int size, int count, long now) {
        double[] priorities = new double[size];
        for (int at = 0, filled = 0; at < words.length; at += stride) {
            if (words[at] != 0) {
                priorities[filled++] = priority(words, at, now);
            }
        }
        double cut = Math.min(select(priorities, count - 1), Double.MAX_VALUE);
        int below = 0;
        LongStream.Builder tied = LongStream.builder();
        for (int at = 0; at < words.length; at += stride) {
            double priority = words[at] == 0 ? Double.POSITIVE_INFINITY : priority(words, at, now);
            below += priority < cut ? 1 : 0;
            if (priority == cut) {
                tied.add(words[at]);
            }
        }
        long lastTiedKey = tied.build().sorted().limit(count - below).max().orElse(0);
        return at -> {
            double priority = priority(words, at, now);
            return priority > cut || (priority == cut && words[at] > lastTiedKey);
        };
    }

    private static double priority(long[] words, int at, long now) {
        return Shard.timesSeen(words, at) / (double) (now - Shard.lastSeen(words, at));
    }

    /**
     * Returns the value that sorting would put at a rank, by Hoare's selection. The values come in the order of a
     * salted table, so the middle one is a random pivot.
     */
    private static double select(double[] values, int rank) {
        for (int low = 0, high = values.length - 1; low < high; ) {
            double pivot = values[(low + high) >>> 1];
            int left = low;
            int right = high;
            while (left <= right) {
                while (values[left] < pivot) {
                    left++;
                }
                while (values[right] > pivot) {
                    right--;
                }
                if (left <= right) {
                    double moved = values[left];
                    values[left++] = values[right];
                    values[right--] = moved;
                }
            }
            low = rank > right ? left : low;
            high = rank < left ? right : high;
        }
        return values[rank];
    }
}
