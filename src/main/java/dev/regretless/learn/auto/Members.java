package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import java.util.Arrays;

/**
 * The features of one side of an auction that may pair with those of the other, since a cross or a track has their
 * field. They are kept in a bare array, which saves a cache miss for each candidate.
 */
final class Members {
    static final long[] NONE = {};
    static final int WORDS = 4;

    private static final int KEY = 1;
    private static final int VALUE = 2;
    private static final int TAG_AND_RANK = 3;

    private Members() {}

    /** Returns those in a range of sorted features. A list takes part with its first few. */
    static long[] of(Features x, int from, int to, CrossSet crosses, CrossSet tracks) {
        long[] members = NONE;
        int size = 0;
        for (int i = crosses.isEmpty() && tracks.isEmpty() ? to : from; i < to; i++) {
            if (crosses.hasSide(x.tag(i)) || tracks.hasSide(x.tag(i))) {
                int rank = 0;
                for (int at = 0; at < size; at += WORDS) {
                    rank += tag(members, at) == x.tag(i) ? 1 : 0;
                }
                if (rank < FoundTerms.MAX_MEMBERS) {
                    members = Arrays.copyOf(members, size + WORDS);
                    members[size + KEY] = x.key(i);
                    members[size + VALUE] = Double.doubleToRawLongBits(x.value(i));
                    members[size + TAG_AND_RANK] = (long) rank << Integer.SIZE | Integer.toUnsignedLong(x.tag(i));
                    members[size] = Hashes.pair(x.key(i) + rank, members[size + VALUE]);
                    size += WORDS;
                }
            }
        }
        return members;
    }

    /** Returns a hash of all else that is known of a member. */
    static long identity(long[] members, int at) {
        return members[at];
    }

    static long key(long[] members, int at) {
        return members[at + KEY];
    }

    static double value(long[] members, int at) {
        return Double.longBitsToDouble(members[at + VALUE]);
    }

    static int tag(long[] members, int at) {
        return (int) members[at + TAG_AND_RANK];
    }

    /** Returns how many of its field come before it. */
    static int rank(long[] members, int at) {
        return (int) (members[at + TAG_AND_RANK] >>> Integer.SIZE);
    }
}
