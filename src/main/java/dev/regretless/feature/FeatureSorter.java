package dev.regretless.feature;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Puts features in key order and sums repeated ones. Floating-point sums depend on their order, so this is what makes
 * a result the same, bit for bit, however the caller ordered the row.
 */
public final class FeatureSorter {
    private static final int BUCKET_BITS = 7;
    private static final int MIN_BUCKETED = 12;
    private static final int MAX_BUCKETED = 256;

    private final Features unsorted = new Features();
    private final int[] starts = new int[(1 << BUCKET_BITS) + 1];
    private final int[] order = new int[MAX_BUCKETED];

    /** With {@code countsAreLinear}, a repeated category becomes a linear value: {@code a a} is {@code a:2}. */
    public void sort(Features x, boolean countsAreLinear) {
        unsorted.set(x);
        int n = x.size();
        int[] sorted = n <= MAX_BUCKETED ? sortFew(n) : sortMany(n);
        x.clear();
        x.setOffset(unsorted.offset());
        int i = 0;
        while (i < n) {
            int first = sorted[i++];
            double sum = unsorted.value(first);
            int tag = unsorted.tag(first);
            while (i < n && unsorted.key(sorted[i]) == unsorted.key(first)) {
                tag = Math.max(tag, unsorted.tag(sorted[i]));
                tag = countsAreLinear ? Math.max(tag, Tags.field(tag) | Tags.NUMERIC) : tag;
                sum += unsorted.value(sorted[i++]);
            }
            // A scaled 0 is a measurement like any other. Every other 0 adds nothing to a logit.
            if (sum != 0 || Tags.form(tag) == Tags.SCALED) {
                x.add(unsorted.key(first), tag, sum);
            }
        }
    }

    /** Keys are hashes, so dealing them out by their top bits leaves insertion sort almost nothing to do. */
    private int[] sortFew(int n) {
        if (n < MIN_BUCKETED) {
            for (int i = 0; i < n; i++) {
                order[i] = i;
            }
        } else {
            deal(n);
        }
        for (int i = 1; i < n; i++) {
            int moving = order[i];
            int j = i;
            for (; j > 0 && compare(order[j - 1], moving) > 0; j--) {
                order[j] = order[j - 1];
            }
            order[j] = moving;
        }
        return order;
    }

    private void deal(int n) {
        Arrays.fill(starts, 0);
        for (int i = 0; i < n; i++) {
            starts[bucket(i) + 1]++;
        }
        for (int b = 1; b < starts.length; b++) {
            starts[b] += starts[b - 1];
        }
        for (int i = 0; i < n; i++) {
            order[starts[bucket(i)]++] = i;
        }
    }

    private int[] sortMany(int n) {
        return IntStream.range(0, n)
                .boxed()
                .sorted(this::compare)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private int bucket(int i) {
        return (int) (unsorted.key(i) >>> (Long.SIZE - BUCKET_BITS));
    }

    private int compare(int a, int b) {
        int byKey = Long.compareUnsigned(unsorted.key(a), unsorted.key(b));
        return byKey != 0 ? byKey : Double.compare(unsorted.value(a), unsorted.value(b));
    }
}
