package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * A direct-mapped cache of weighted means, for keys that are too many to keep. A cell is one word: a fingerprint of its
 * key, and in fixed point a sum and its weight. A key that finds its cell taken replaces the owner by chance, the more
 * likely the lighter the owner is. The cache starts small, and grows whenever as many keys have missed as it has cells.
 */
final class MeanCache {
    private static final int FIRST_BITS = 10;
    private static final int FIRST_CELLS = 1 << FIRST_BITS;
    private static final int FIELD_BITS = 24;
    private static final long FIELD = (1L << FIELD_BITS) - 1;

    /**
     * It has the bits of the hash that follow those of the first cache's index, so a cell can move when the cache
     * grows.
     */
    private static final long FINGERPRINT = -1L << (2 * FIELD_BITS);

    private static final double UNIT = 0x1p-14;

    /** A cell is halved at this size. One addition may be up to half of it. */
    private static final double MAX_SIZE = 256;

    private long[] cells = new long[FIRST_CELLS];
    private int maxCells = FIRST_CELLS;
    private long misses;

    /** Storing what was prefetched keeps the JIT from removing the loads. */
    long fetched;

    /**
     * Adds to a key's sum and weight, and returns its mean from before, which {@code priorWeight} shrinks towards 0.
     *
     * @param uniform a random number from 0 to 1, for rounding and replacement
     */
    double add(long hash, double sum, double weight, double priorWeight, double uniform) {
        int at = home(hash);
        long cell = cells[at];
        long fingerprint = hash << FIRST_BITS & FINGERPRINT;
        double oldWeight = (double) (cell & FIELD) * UNIT;
        double oldSum = (double) (cell << 16 >> (Long.SIZE - FIELD_BITS)) * UNIT;
        if ((cell & FINGERPRINT) != fingerprint) {
            misses++;
            if (uniform * oldWeight <= 2 * weight + oldWeight / 16) {
                cells[at] = fingerprint | pack(sum, weight, uniform);
            }
            return 0;
        }
        double kept = oldWeight > MAX_SIZE || Math.abs(oldSum) > MAX_SIZE ? 0.5 : 1;
        cells[at] = fingerprint | pack(kept * oldSum + sum, kept * oldWeight + weight, uniform);
        return oldSum / (oldWeight + priorWeight);
    }

    /** Loads the cells of some keys. No branch separates the loads, so their cache misses overlap. */
    void prefetch(long[] hashes, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cells[home(hashes[i])];
        }
        fetched = sum;
    }

    private int home(long hash) {
        return (int) (((hash >>> Integer.SIZE) * cells.length) >>> Integer.SIZE);
    }

    /** Returns the factor, at most 1, that makes a sum and a weight small enough to {@link #add}. */
    static double fit(double sum, double weight) {
        return Math.min(1, MAX_SIZE / 2 / Math.max(Math.abs(sum), weight));
    }

    private static long pack(double sum, double weight, double uniform) {
        long signed = (long) (sum / UNIT + FIELD + uniform) - FIELD;
        return (signed & FIELD) << FIELD_BITS | (long) (weight / UNIT + uniform);
    }

    int size() {
        return cells.length;
    }

    int maxSize() {
        return maxCells;
    }

    /** Enlarges the cache if it is too small and may grow.  */
    void growIfCrowded() {
        if (misses > cells.length && cells.length < maxCells) {
            resize(Math.min(maxCells, 4 * cells.length));
        }
    }

    void limit(long memoryBytes) {
        maxCells = (int) Math.max(FIRST_CELLS, Long.highestOneBit(memoryBytes / Long.BYTES));
        if (cells.length > maxCells) {
            resize(maxCells);
        }
    }

    private void resize(int size) {
        long[] old = cells;
        cells = new long[size];
        for (int at = 0; at < old.length; at++) {
            if (old[at] != 0) {
                long firstIndex = at / (old.length / FIRST_CELLS);
                cells[home(firstIndex << (Long.SIZE - FIRST_BITS) | (old[at] & FINGERPRINT) >>> FIRST_BITS)] = old[at];
            }
        }
        misses = 0;
    }

    void write(StateSink out) {
        out.putLong(misses);
        out.putLong(cells.length);
        Arrays.stream(cells).forEach(out::putLong);
    }

    void read(StateReader in) throws IOException {
        misses = in.getTotal();
        cells = new long[in.getCount(maxCells)];
        StateReader.require(
                cells.length >= FIRST_CELLS && Integer.bitCount(cells.length) == 1,
                "its cache of residuals has an impossible size");
        for (int at = 0; at < cells.length; at++) {
            cells[at] = in.getLong();
        }
    }
}
