package dev.regretless.feature;

import java.util.Arrays;
import java.util.List;

/** The values that mean absent, by their {@link Hashes#ofValue}. Nearly all others are ruled out by one load. */
final class NullValues {
    private static final int WORDS = 64;

    private final long[] filter = new long[WORDS];
    private final long[] hashes;

    NullValues(List<String> spellings) {
        hashes = spellings.stream().mapToLong(Hashes::ofValue).sorted().toArray();
        for (long hash : hashes) {
            filter[word(hash)] |= 1L << hash;
        }
    }

    boolean has(long hash) {
        return (filter[word(hash)] >>> hash & 1) != 0 && Arrays.binarySearch(hashes, hash) >= 0;
    }

    private static int word(long hash) {
        return (int) (hash >>> 32) & (WORDS - 1);
    }
}
