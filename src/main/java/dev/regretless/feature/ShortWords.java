package dev.regretless.feature;

import java.util.Arrays;

/** A run of words of one field, each of 1 to 15 bytes, which become features together. For one thread. */
public final class ShortWords {
    private final long[] hashes = new long[256];
    private final NullValues nulls;
    private final InputLimits limits;

    ShortWords(NullValues nulls, InputLimits limits) {
        this.nulls = nulls;
        this.limits = limits;
    }

    /** How many words the next run for this row may have. */
    public int roomIn(Features x) {
        return Math.min(hashes.length, limits.features() - x.size());
    }

    /** Sets the run's word number {@code at}. Its bytes are two little-endian numbers, padded with zeros. */
    public void set(int at, long low, long high, int length) {
        hashes[at] = Hashes.ofWords(low, high, length);
    }

    /** Adds the first {@code count} words as categories. */
    public void addTo(Features x, Field field, int count) {
        x.makeRoom(count);
        int start = x.end;
        long[] keys = x.keys;
        long fieldHash = field.hash();
        int end = start;
        for (int i = 0; i < count; i++) {
            if (!nulls.has(hashes[i])) {
                keys[end++] = Hashes.pair(fieldHash, hashes[i]);
            }
        }
        Arrays.fill(x.tags, start, end, Tags.of(fieldHash, Tags.CATEGORY));
        Arrays.fill(x.values, start, end, 1);
        x.end = end;
    }
}
