package dev.regretless.feature;

import dev.regretless.table.KeyList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sparse vector of hashed features, an offset to the logit and a time. It is reused from row to row, by one thread.
 */
public final class Features implements KeyList {
    public static final long INTERCEPT_KEY = Hashes.pair(1, 1);

    static final long ONE = Double.doubleToRawLongBits(1);

    long[] keys;
    int[] tags;
    double[] values;
    int size;
    private double offset;
    private long time = Example.NO_TIME;
    private @Nullable Map<Long, FeatureName> names;

    public Features() {
        this(64);
    }

    public Features(int capacity) {
        keys = new long[capacity];
        tags = new int[capacity];
        values = new double[capacity];
    }

    /** Returns a copy that has no spare room. */
    public Features copy() {
        var copy = new Features(size);
        copy.set(this);
        return copy;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long[] keys() {
        return keys;
    }

    /** The array of its values, which may be longer than {@link #size} and must not be changed. */
    public double[] values() {
        return values;
    }

    public long key(int i) {
        return keys[i];
    }

    /** See {@link Tags}. */
    public int tag(int i) {
        return tags[i];
    }

    public double value(int i) {
        return values[i];
    }

    /** What is added to the logit whatever the weights are. */
    public double offset() {
        return offset;
    }

    public void setOffset(double offset) {
        this.offset = offset;
    }

    /** When the row was or will be shown, in epoch milliseconds, or {@link Example#NO_TIME}. */
    public long time() {
        return time;
    }

    public void setTime(long epochMillis) {
        time = epochMillis;
    }

    void setValue(int i, double value) {
        values[i] = value;
    }

    public void clear() {
        size = 0;
        offset = 0;
        time = Example.NO_TIME;
    }

    public void add(long key, int tag, double value) {
        int at = size;
        if (at == keys.length) {
            reserve(at + 1);
        }
        keys[at] = key;
        tags[at] = tag;
        values[at] = value;
        size = at + 1;
    }

    public void addAll(Features other) {
        addRange(other, 0, other.size);
        offset += other.offset;
    }

    /** Adds some of the other's features, without its offset. */
    public void addRange(Features other, int from, int to) {
        int count = to - from;
        reserve(size + count);
        System.arraycopy(other.keys, from, keys, size, count);
        System.arraycopy(other.tags, from, tags, size, count);
        System.arraycopy(other.values, from, values, size, count);
        size += count;
    }

    /** Becomes a copy of {@code other}, and shares its names. */
    public void set(Features other) {
        clear();
        addAll(other);
        time = other.time;
        names = other.names;
    }

    /** Returns a hash of the keys, values and offset. It depends on the order of the features. */
    public long contentHash() {
        long hash = Double.doubleToLongBits(offset + 0.0);
        for (int i = 0; i < size; i++) {
            hash = hash * 0x9e3779b97f4a7c15L + (keys[i] ^ Long.rotateLeft(Double.doubleToRawLongBits(values[i]), 21));
        }
        return Hashes.pair(hash, size);
    }

    public void copyKeysTo(long[] into, int at) {
        System.arraycopy(keys, 0, into, at, size);
    }

    public void copyValuesTo(double[] into, int at) {
        System.arraycopy(values, 0, into, at, size);
    }

    /** Whether the keys are the coordinates 0, 1, 2 and so on. */
    public boolean isDense() {
        int i = 0;
        while (i < size && keys[i] == i) {
            i++;
        }
        return i == size;
    }

    public boolean isAllOnes() {
        long differences = 0;
        for (int i = 0; i < size; i++) {
            differences |= Double.doubleToRawLongBits(values[i]) ^ ONE;
        }
        return differences == 0;
    }

    /** Becomes a dense vector, whose keys are its coordinates. It must never have held anything else. */
    public void setDense(double[] x) {
        while (size < x.length) {
            add(size, Tags.NUMERIC, 0);
        }
        System.arraycopy(x, 0, values, 0, size);
    }

    /** From now on, whatever adds a feature also records what it was called. Only explanations need that. */
    public void keepNames() {
        names = new LinkedHashMap<>();
    }

    void shareNames(Features other) {
        names = other.names;
    }

    public @Nullable Map<Long, FeatureName> names() {
        return names;
    }

    /** Exchanges the features of the two, and copies none. */
    void swapFeatures(Features other) {
        long[] ownKeys = keys;
        int[] ownTags = tags;
        double[] ownValues = values;
        int ownSize = size;
        keys = other.keys;
        tags = other.tags;
        values = other.values;
        size = other.size;
        other.keys = ownKeys;
        other.tags = ownTags;
        other.values = ownValues;
        other.size = ownSize;
    }

    void reserve(int needed) {
        if (needed > keys.length) {
            int capacity = Math.max(needed, 2 * keys.length);
            keys = Arrays.copyOf(keys, capacity);
            tags = Arrays.copyOf(tags, capacity);
            values = Arrays.copyOf(values, capacity);
        }
    }
}
