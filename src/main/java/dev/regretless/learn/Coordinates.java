package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Maps each field to a coordinate of a dense vector. Coordinates are assigned in order of first appearance, and once
 * the cap is reached, further fields share them by hash. A linear feature counts as a field of its own. Instances are
 * immutable, so readers need no lock.
 */
public final class Coordinates {
    /** The hash needs no secret salt, because even the worst probe sequence is no longer than the cap. */
    private static final long SPREAD = 0x9e3779b97f4a7c15L;

    private final int cap;
    private final long[] fields;
    /** An open-addressing index of the fields. Each entry is a coordinate plus one, or 0 if it is empty. */
    private final int[] index;

    public Coordinates(int cap) {
        this(cap, new long[0]);
    }

    private Coordinates(int cap, long[] fields) {
        this.cap = cap;
        this.fields = fields;
        this.index = new int[32 * Integer.highestOneBit(fields.length + 1)];
        for (int c = 0; c < fields.length; c++) {
            index[probe(fields[c])] = c + 1;
        }
    }

    public int size() {
        return fields.length;
    }

    /** Puts each feature's coordinate in {@code into}. Returns this, or a larger set if {@code x} has new fields. */
    public Coordinates locate(Features x, int[] into) {
        for (int i = 0; i < x.size(); i++) {
            long field = field(x, i);
            int c = index[probe(field)] - 1;
            if (c < 0 && fields.length < cap) {
                return extendedBy(x).locate(x, into);
            }
            into[i] = c >= 0 ? c : shared(x, i);
        }
        return this;
    }

    /** Returns the coordinate that was assigned to feature i's field, or −1 if none was. */
    public int find(Features x, int i) {
        return index[probe(field(x, i))] - 1;
    }

    /** Returns the coordinate that feature i shares, if its field came after all had been assigned. */
    public int shared(Features x, int i) {
        return Math.floorMod(Hashes.pair(field(x, i), 0), cap);
    }

    /** Returns what a coordinate was assigned to: a tag, or the key of a linear feature. */
    public long owner(int coordinate) {
        return fields[coordinate];
    }

    private Coordinates extendedBy(Features x) {
        LongStream all = LongStream.concat(
                Arrays.stream(fields), IntStream.range(0, x.size()).mapToLong(i -> field(x, i)));
        return new Coordinates(cap, all.distinct().limit(cap).toArray());
    }

    private static long field(Features x, int i) {
        return Tags.isLinear(x.tag(i)) ? x.key(i) : x.tag(i);
    }

    private int probe(long field) {
        int at = (int) ((field * SPREAD) >>> 40) & (index.length - 1);
        while (index[at] != 0 && fields[index[at] - 1] != field) {
            at = (at + 1) & (index.length - 1);
        }
        return at;
    }

    public void write(StateSink out) {
        out.putLong(fields.length);
        for (long field : fields) {
            out.putLong(field);
        }
    }

    /** Reads a stored mapping and returns it as a new instance with the same cap as this one. */
    public Coordinates read(StateReader in) throws IOException {
        long[] stored = new long[in.getCount(cap)];
        for (int c = 0; c < stored.length; c++) {
            stored[c] = in.getLong();
        }
        return new Coordinates(cap, stored);
    }
}
