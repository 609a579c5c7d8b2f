package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.learn.Coordinates;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * Gives each learned field a coordinate, and knows which fields have never been learned. Those are left out of a
 * prediction. One thread adds to it, and any may read it.
 */
final class FieldIndex {
    static final int MAX_FIELDS = 128;
    static final int UNKNOWN = -1;

    private static final int FILTER_BITS = 15;

    /** A one-hash Bloom filter of the learned tags. It answers for the fields that came too late for a coordinate. */
    private final long[] learnedTags = new long[(1 << FILTER_BITS) / Long.SIZE];

    private volatile Coordinates coordinates = new Coordinates(MAX_FIELDS);

    int size() {
        return coordinates.size();
    }

    /** Puts each feature's coordinate, or {@link #UNKNOWN}, in {@code into}. Returns whether all are known. */
    boolean locate(Features x, int[] into) {
        Coordinates now = coordinates;
        boolean known = true;
        for (int i = 0; i < x.size(); i++) {
            int coordinate = now.find(x, i);
            if (coordinate == UNKNOWN) {
                coordinate = sharedCoordinate(now, x, i);
                known &= coordinate != UNKNOWN;
            }
            into[i] = coordinate;
        }
        return known;
    }

    /** Returns the coordinate that feature i has to itself, or {@link #UNKNOWN}. */
    int find(Features x, int i) {
        return coordinates.find(x, i);
    }

    private int sharedCoordinate(Coordinates now, Features x, int i) {
        int bit = bit(x.tag(i));
        return now.size() == MAX_FIELDS && (learnedTags[bit >>> 6] & (1L << bit)) != 0 ? now.shared(x, i) : UNKNOWN;
    }

    /** Makes all of the row's fields known. */
    void add(Features x) {
        for (int i = 0; i < x.size(); i++) {
            int bit = bit(x.tag(i));
            learnedTags[bit >>> 6] |= 1L << bit;
        }
        coordinates = coordinates.locate(x, new int[x.size()]);
    }

    /** Returns the tag of the categories that have this coordinate, or nothing if a linear feature has it. */
    OptionalInt tag(int coordinate) {
        long owner = coordinates.owner(coordinate);
        return owner == (int) owner ? OptionalInt.of((int) owner) : OptionalInt.empty();
    }

    /** Returns the tag, or the key of a linear feature, that a coordinate was given to. */
    long owner(int coordinate) {
        return coordinates.owner(coordinate);
    }

    /** Reads the coordinate of a field of categories. */
    int readCategories(StateReader in) throws IOException {
        int coordinate = in.getCount(size() - 1);
        StateReader.require(tag(coordinate).isPresent(), "it tries a pair that cannot be crossed");
        return coordinate;
    }

    private static int bit(int tag) {
        return (tag * 0x9e3779b9) >>> (Integer.SIZE - FILTER_BITS);
    }

    void write(StateSink out) {
        coordinates.write(out);
        Arrays.stream(learnedTags).forEach(out::putLong);
    }

    void read(StateReader in) throws IOException {
        coordinates = coordinates.read(in);
        for (int i = 0; i < learnedTags.length; i++) {
            learnedTags[i] = in.getLong();
        }
    }
}
