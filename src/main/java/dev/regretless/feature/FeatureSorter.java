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
    private static final int MIN_DEALT = 8;

    /** Bucket offsets are stored as chars, which limits the size of a row that is sorted this way. */
    private static final int MAX_DEALT = Character.MAX_VALUE;

    /** How many others a feature may share its bucket with, on average, before insertion sort is too slow. */
    private static final int MAX_CROWDING = 16;

    private static final long EACH_CHAR = 0x0001000100010001L;
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle CHAR = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

    private final Features unsorted = new Features();
    private byte[] starts = new byte[0];

    /** With {@code countsAreLinear}, a repeated category becomes a linear value: {@code a a} is {@code a:2}. */
    public void sort(Features x, boolean countsAreLinear) {
        if (x.size >= MIN_DEALT) {
            unsorted.set(x);
            if (x.size > MAX_DEALT || !deal(x)) {
                sortByComparing(x);
            }
        }
        if (!insertionSort(x)) {
            merge(x, countsAreLinear);
        }
    }

    /**
     * Bucket sort on the top bits of the keys, which are hashes and so evenly spread, followed by insertion sort.
     * Returns false if too many keys share a bucket.
     */
    private boolean deal(Features x) {
        int size = x.size;
        int bytes = 4 * Integer.highestOneBit(size) * Character.BYTES;
        int shift = Long.numberOfLeadingZeros(bytes) + 1;
        starts = starts.length < bytes ? new byte[bytes] : starts;
        byte[] next = starts;
        long[] keys = unsorted.keys;
        Arrays.fill(next, 0, bytes, (byte) 0);
        long crowding = 0;
        for (int i = 0; i < size; i++) {
            crowding += take(next, keys[i], shift);
        }
        if (crowding > (long) MAX_CROWDING * size) {
            return false;
        }
        // Four counts are packed in each long, so one multiplication gives their prefix sums.
        long before = 0;
        for (int b = 0; b < bytes; b += Long.BYTES) {
            long sums = (long) LONG.get(next, b) * EACH_CHAR;
            LONG.set(next, b, (sums << Character.SIZE) + before * EACH_CHAR);
            before += sums >>> (Long.SIZE - Character.SIZE);
        }
        int[] tags = unsorted.tags;
        double[] values = unsorted.values;
        long[] dealtKeys = x.keys;
        int[] dealtTags = x.tags;
        double[] dealtValues = x.values;
        for (int i = 0; i < size; i++) {
            int at = take(next, keys[i], shift);
            dealtKeys[at] = keys[i];
            dealtTags[at] = tags[i];
            dealtValues[at] = values[i];
        }
        return true;
    }

    /** Adds one to the count of the key's bucket, and returns what it was. */
    private static int take(byte[] counts, long key, int shift) {
        int at = (int) (key >>> shift) & -Character.BYTES;
        char count = (char) CHAR.get(counts, at);
        CHAR.set(counts, at, (char) (count + 1));
        return count;
    }

    private void sortByComparing(Features x) {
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

    private static int compare(long key, double value, long otherKey, double otherValue) {
        return key == otherKey ? Double.compare(value, otherValue) : Long.compareUnsigned(key, otherKey);
    }
}
