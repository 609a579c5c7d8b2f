package dev.regretless.feature;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Puts features in key order and sums repeated ones. Floating-point sums depend on their order, so this is what makes
 * a result the same, bit for bit, however the caller ordered the row.
 */
public final class FeatureSorter {
    private static final int BUCKETS = 256;

    /** A bucket's start has to fit in a byte. */
    private static final int MAX_DEALT = 255;

    private static final int MIN_DEALT = 8;
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Features unsorted = new Features();
    private final byte[] starts = new byte[BUCKETS];

    /** With {@code countsAreLinear}, a repeated category becomes a linear value: {@code a a} is {@code a:2}. */
    public void sort(Features x, boolean countsAreLinear) {
        if (x.size > MAX_DEALT) {
            sortMany(x);
        } else if (x.size >= MIN_DEALT) {
            deal(x);
        }
        if (!insertionSort(x)) {
            merge(x, countsAreLinear);
        }
    }

    /** Keys are hashes, so dealing them out by their top byte leaves insertion sort almost nothing to do. */
    private void deal(Features x) {
        unsorted.set(x);
        Arrays.fill(starts, (byte) 0);
        for (int i = 0; i < x.size; i++) {
            starts[bucket(unsorted.keys[i])]++;
        }
        // One multiplication gives the running sums of eight counts.
        long before = 0;
        for (int b = 0; b < BUCKETS; b += Long.BYTES) {
            long sums = (long) LONG.get(starts, b) * EACH_BYTE;
            LONG.set(starts, b, (sums << Byte.SIZE) + before * EACH_BYTE);
            before += sums >>> (Long.SIZE - Byte.SIZE);
        }
        for (int i = 0; i < x.size; i++) {
            move(unsorted, i, x, starts[bucket(unsorted.keys[i])]++ & 0xff);
        }
    }

    private void sortMany(Features x) {
        unsorted.set(x);
        var order = new Integer[x.size];
        Arrays.setAll(order, i -> i);
        Arrays.sort(order, (a, b) -> compare(unsorted, a, unsorted.keys[b], unsorted.values[b]));
        for (int i = 0; i < order.length; i++) {
            move(unsorted, order[i], x, i);
        }
    }

    /** Returns whether there is nothing to merge: no key comes twice, and no value is 0. */
    private static boolean insertionSort(Features x) {
        boolean clean = x.size == 0 || x.values[0] != 0;
        for (int i = 1; i < x.size; i++) {
            clean &= x.values[i] != 0;
            if (x.keys[i - 1] + Long.MIN_VALUE >= x.keys[i] + Long.MIN_VALUE) {
                clean &= insert(x, i);
            }
        }
        return clean;
    }

    /** Moves a feature back to its place, and returns whether its key is new there. */
    private static boolean insert(Features x, int from) {
        long key = x.keys[from];
        int tag = x.tags[from];
        double value = x.values[from];
        boolean fresh = true;
        int at = from;
        for (; at > 0 && compare(x, at - 1, key, value) > 0; at--) {
            fresh &= x.keys[at - 1] != key;
            move(x, at - 1, x, at);
        }
        x.keys[at] = key;
        x.tags[at] = tag;
        x.values[at] = value;
        return fresh && (at == 0 || x.keys[at - 1] != key);
    }

    private static void merge(Features x, boolean countsAreLinear) {
        int size = x.size;
        x.size = 0;
        int i = 0;
        while (i < size) {
            long key = x.keys[i];
            int tag = x.tags[i];
            double sum = x.values[i++];
            for (; i < size && x.keys[i] == key; i++) {
                tag = Math.max(tag, x.tags[i]);
                tag = countsAreLinear ? Math.max(tag, Tags.field(tag) | Tags.NUMERIC) : tag;
                sum += x.values[i];
            }
            // A scaled 0 is a measurement like any other. Every other 0 adds nothing to a logit.
            if (sum != 0 || Tags.form(tag) == Tags.SCALED) {
                x.add(key, tag, sum);
            }
        }
    }

    private static void move(Features from, int i, Features to, int j) {
        to.keys[j] = from.keys[i];
        to.tags[j] = from.tags[i];
        to.values[j] = from.values[i];
    }

    private static int bucket(long key) {
        return (int) (key >>> (Long.SIZE - Byte.SIZE));
    }

    private static int compare(Features x, int i, long key, double value) {
        int byKey = Long.compareUnsigned(x.keys[i], key);
        return byKey != 0 ? byKey : Double.compare(x.values[i], value);
    }
}
