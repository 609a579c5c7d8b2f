package dev.regretless.feature;

import dev.regretless.table.KeyList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sparse vector of hashed features, an offset to the logit and a time. It lies in arrays of its own, or in a stretch
 * of an {@link ExampleBlock}'s. It is reused from row to row, by one thread.
 */
public final class Features implements KeyList {
    public static final long INTERCEPT_KEY = Hashes.pair(1, 1);

    static final long ONE = Double.doubleToRawLongBits(1);

    long[] keys;
    int[] tags;
    double[] values;

    /** Its features are from {@code start} up to {@code end} of the arrays, and may grow up to {@code limit}. */
    int start;

    int end;
    int limit;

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
        limit = capacity;
    }

    /** Returns a copy that has no spare room. */
    public Features copy() {
        var copy = new Features(size());
        copy.set(this);
        return copy;
    }

    @Override
    public int size() {
        return end - start;
    }

    @Override
    public int start() {
        return start;
    }

    @Override
    public long[] keys() {
        return keys;
    }

    /** The array that has its values from {@link #start} on. It must not be changed. */
    public double[] values() {
        return values;
    }

    @Override
    public long key(int i) {
        return keys[start + i];
    }

    /** See {@link Tags}. */
    public int tag(int i) {
        return tags[start + i];
    }

    public double value(int i) {
        return values[start + i];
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
        values[start + i] = value;
    }

    public void clear() {
        end = start;
        offset = 0;
        time = Example.NO_TIME;
    }

    public void add(long key, int tag, double value) {
        if (end == limit) {
            makeRoom(1);
        }
        int at = end++;
        keys[at] = key;
        tags[at] = tag;
        values[at] = value;
    }

    public void addAll(Features other) {
        addRange(other, 0, other.size());
        offset += other.offset;
    }

    /** Adds some of the other's features, without its offset. */
    public void addRange(Features other, int from, int to) {
        int count = to - from;
        makeRoom(count);
        System.arraycopy(other.keys, other.start + from, keys, end, count);
        System.arraycopy(other.tags, other.start + from, tags, end, count);
        System.arraycopy(other.values, other.start + from, values, end, count);
        end += count;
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
        for (int i = start; i < end; i++) {
            hash = hash * 0x9e3779b97f4a7c15L + (keys[i] ^ Long.rotateLeft(Double.doubleToRawLongBits(values[i]), 21));
        }
        return Hashes.pair(hash, size());
    }

    public void copyKeysTo(long[] into, int at) {
        System.arraycopy(keys, start, into, at, size());
    }

    public void copyValuesTo(double[] into, int at) {
        System.arraycopy(values, start, into, at, size());
    }

    /** Whether the keys are the coordinates 0, 1, 2 and so on. */
    public boolean isDense() {
        int i = 0;
        while (i < size() && key(i) == i) {
            i++;
        }
        return i == size();
    }

    public boolean isAllOnes() {
        long differences = 0;
        for (int i = start; i < end; i++) {
            differences |= Double.doubleToRawLongBits(values[i]) ^ ONE;
        }
        return differences == 0;
    }

    /** Becomes a dense vector, whose keys are its coordinates. It must never have held anything else. */
    public void setDense(double[] x) {
        while (size() < x.length) {
            add(size(), Tags.NUMERIC, 0);
        }
        System.arraycopy(x, 0, values, start, size());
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

    /**
     * Becomes {@code other} without a copy, until that changes. What is then added goes into the other's spare room,
     * and the other does not see it. No value may be changed.
     */
    public Features continuing(Features other) {
        placeIn(other, other.start, other.limit);
        end = other.end;
        offset = other.offset;
        time = other.time;
        names = other.names;
        return this;
    }

    /** Becomes an empty stretch of another's arrays. */
    void placeIn(Features owner, int from, int to) {
        keys = owner.keys;
        tags = owner.tags;
        values = owner.values;
        start = from;
        end = from;
        limit = to;
        names = null;
    }

    /** Makes room for so many more features. It may move to new arrays, which are its own. */
    void makeRoom(int more) {
        if (more > limit - end) {
            int size = size();
            limit = Math.max(size + more, 2 * size);
            keys = Arrays.copyOfRange(keys, start, start + limit);
            tags = Arrays.copyOfRange(tags, start, start + limit);
            values = Arrays.copyOfRange(values, start, start + limit);
            start = 0;
            end = size;
        }
    }
}
