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
        int size = x.size;
        unsorted.set(x);
        long[] keys = unsorted.keys;
        int[] tags = unsorted.tags;
        double[] values = unsorted.values;
        byte[] next = starts;
        Arrays.fill(next, (byte) 0);
        for (int i = 0; i < size; i++) {
            next[bucket(keys[i])]++;
        }
        // One multiplication gives the running sums of eight counts.
        long before = 0;
        for (int b = 0; b < BUCKETS; b += Long.BYTES) {
            long sums = (long) LONG.get(next, b) * EACH_BYTE;
            LONG.set(next, b, (sums << Byte.SIZE) + before * EACH_BYTE);
            before += sums >>> (Long.SIZE - Byte.SIZE);
        }
        long[] dealtKeys = x.keys;
        int[] dealtTags = x.tags;
        double[] dealtValues = x.values;
        for (int i = 0; i < size; i++) {
            int at = next[bucket(keys[i])]++ & 0xff;
            dealtKeys[at] = keys[i];
            dealtTags[at] = tags[i];
            dealtValues[at] = values[i];
        }
    }

    private void sortMany(Features x) {
        unsorted.set(x);
        var order = new Integer[x.size];
        Arrays.setAll(order, i -> i);
        Arrays.sort(
                order, (a, b) -> compare(unsorted.keys[a], unsorted.values[a], unsorted.keys[b], unsorted.values[b]));
        x.size = 0;
        for (int i : order) {
            x.add(unsorted.keys[i], unsorted.tags[i], unsorted.values[i]);
        }
    }

    /** Returns whether there is nothing to merge: no key comes twice, and no value is 0. */
    private static boolean insertionSort(Features x) {
        long[] keys = x.keys;
        int[] tags = x.tags;
        double[] values = x.values;
        boolean clean = true;
        for (int i = 0, size = x.size; i < size; i++) {
            long key = keys[i];
            double value = values[i];
            if (Double.doubleToRawLongBits(value) << 1 == 0) {
                clean = false;
            }
            if (i > 0 && keys[i - 1] + Long.MIN_VALUE >= key + Long.MIN_VALUE) {
                int tag = tags[i];
                int at = i;
                for (; at > 0 && compare(keys[at - 1], values[at - 1], key, value) > 0; at--) {
                    keys[at] = keys[at - 1];
                    tags[at] = tags[at - 1];
                    values[at] = values[at - 1];
                }
                clean &= (at == i || keys[at + 1] != key) && (at == 0 || keys[at - 1] != key);
                keys[at] = key;
                tags[at] = tag;
                values[at] = value;
            }
        }
        return clean;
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

    private static int bucket(long key) {
        return (int) (key >>> (Long.SIZE - Byte.SIZE));
    }

    private static int compare(long key, double value, long otherKey, double otherValue) {
        return key == otherKey ? Double.compare(value, otherValue) : Long.compareUnsigned(key, otherKey);
    }
}
