package dev.regretless.feature;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Puts features in key order and sums repeated ones. Floating-point sums depend on their order, so this is what makes
 * a result the same, bit for bit, however the caller ordered the row.
 *
 * <p>Keys are hashes, and so evenly spread. Each sets the bit that its top bits name in a sparse bitmap, and its place
 * is then the number of bits below its own. That takes two passes with no branch to mispredict. The few features whose
 * bit was taken are inserted afterwards.
 */
public final class FeatureSorter {
    private static final int WORD_BITS = 6;

    /** With more features to insert than this, and than their share of the row, comparing them all is faster. */
    private static final int FEW_INSERTED = 16;

    private static final int INSERTED_SHARE = 32;

    private final Features unsorted = new Features();
    private long[] bitmap = new long[0];
    private int[] bitsBefore = new int[0];
    private int[] clashing = new int[0];

    /**
     * Sorts in place. With {@code countsAreLinear}, a repeated category becomes a linear value: {@code a a} is {@code
     * a:2}.
     */
    public void sort(Features x, boolean countsAreLinear) {
        unsorted.set(x);
        x.end = x.start;
        append(unsorted, 0, unsorted.size(), x, countsAreLinear);
    }

    /** Adds a range of features to {@code into}, sorted among themselves. */
    public void append(Features x, int first, int last, Features into, boolean countsAreLinear) {
        int from = x.start + first;
        int to = x.start + last;
        int size = to - from;
        into.makeRoom(size);
        int start = into.end;
        int words = Math.max(1, Integer.highestOneBit(size));
        if (clashing.length <= size) {
            bitmap = new long[2 * words];
            bitsBefore = new int[2 * words];
            clashing = new int[2 * words + 1];
        }
        int shift = Long.SIZE - WORD_BITS - Integer.numberOfTrailingZeros(words);
        int clashes = setBits(x.keys, from, to, words, shift);
        boolean clean = false;
        if (clashes > FEW_INSERTED + size / INSERTED_SHARE) {
            appendByComparing(x, from, to, into);
        } else {
            countBits(words, start);
            clean = place(x, from, to, into, shift);
            into.end = start + size - clashes;
            for (int c = 0; c < clashes; c++) {
                clean &= insert(x, clashing[c], into, start);
            }
        }
        if (!clean) {
            merge(into, start, countsAreLinear);
        }
    }

    /**
     * Returns how many features found their bit taken. It goes backwards, so the last feature with a bit is its owner.
     */
    private int setBits(long[] keys, int from, int to, int words, int shift) {
        long[] bits = bitmap;
        Arrays.fill(bits, 0, words, 0);
        int clashes = 0;
        for (int i = to - 1; i >= from; i--) {
            int bit = (int) (keys[i] >>> shift);
            long word = bits[bit >>> WORD_BITS];
            bits[bit >>> WORD_BITS] = word | (1L << bit);
            clashing[clashes] = i;
            clashes += (int) (word >>> bit) & 1;
        }
        return clashes;
    }

    private void countBits(int words, int start) {
        long[] bits = bitmap;
        int[] before = bitsBefore;
        for (int word = 0, count = start; word < words; word++) {
            before[word] = count;
            count += Long.bitCount(bits[word]);
        }
    }

    /** Puts each bit's owner in its place, by writing it last. Returns whether no value is 0. */
    private boolean place(Features x, int from, int to, Features into, int shift) {
        long[] bits = bitmap;
        int[] before = bitsBefore;
        long[] keys = x.keys;
        int[] tags = x.tags;
        double[] values = x.values;
        long[] sortedKeys = into.keys;
        int[] sortedTags = into.tags;
        double[] sortedValues = into.values;
        boolean hasZero = false;
        for (int i = from; i < to; i++) {
            int bit = (int) (keys[i] >>> shift);
            int at = before[bit >>> WORD_BITS] + Long.bitCount(bits[bit >>> WORD_BITS] & ~(-1L << bit));
            sortedKeys[at] = keys[i];
            sortedTags[at] = tags[i];
            sortedValues[at] = values[i];
            if (values[i] == 0) {
                hasZero = true;
            }
        }
        return !hasZero;
    }

    /** Inserts feature i among the sorted ones from {@code start} on, and returns whether its key is new there. */
    private static boolean insert(Features x, int i, Features into, int start) {
        long key = x.keys[i];
        long[] keys = into.keys;
        int end = into.end++;
        int at = end;
        for (; at > start && compare(keys[at - 1], into.values[at - 1], key, x.values[i]) > 0; at--) {
            keys[at] = keys[at - 1];
            into.tags[at] = into.tags[at - 1];
            into.values[at] = into.values[at - 1];
        }
        keys[at] = key;
        into.tags[at] = x.tags[i];
        into.values[at] = x.values[i];
        return (at == end || keys[at + 1] != key) && (at == start || keys[at - 1] != key);
    }

    private static void appendByComparing(Features x, int from, int to, Features into) {
        IntStream.range(from, to)
                .boxed()
                .sorted((a, b) -> compare(x.keys[a], x.values[a], x.keys[b], x.values[b]))
                .forEachOrdered(i -> into.add(x.keys[i], x.tags[i], x.values[i]));
    }

    private static void merge(Features x, int start, boolean countsAreLinear) {
        int end = x.end;
        x.end = start;
        int i = start;
        while (i < end) {
            long key = x.keys[i];
            int tag = x.tags[i];
            double sum = x.values[i++];
            for (; i < end && x.keys[i] == key; i++) {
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
