package dev.regretless.learn.auto;

import dev.regretless.feature.Hashes;
import dev.regretless.feature.RowBlock;
import java.util.ArrayList;

/**
 * The crosses or the tracks of which an auction's context has one field, each with the context's {@link Members} of
 * that field.
 */
final class OpenPairs {
    private final int maxMembers;
    private final Half[] halves;

    /** A member of the context in a place, with the tag of the place's other field, and whether that is its first. */
    private record Half(int place, long key, double value, int otherTag, boolean otherIsFirst) {}

    /** A list takes part with up to {@code maxMembers} of its own. */
    OpenPairs(CrossSet pairs, int maxMembers, long[] context) {
        this.maxMembers = maxMembers;
        var found = new ArrayList<Half>();
        for (int at = 0; at < context.length; at += Members.WORDS) {
            for (int side = 0; side < 2 * pairs.span() && Members.rank(context, at) < maxMembers; side++) {
                if (pairs.has(side / 2) && pairs.side(side) == Members.tag(context, at)) {
                    found.add(new Half(
                            side / 2,
                            Members.key(context, at),
                            Members.value(context, at),
                            pairs.side(side ^ 1),
                            side % 2 == 1));
                }
            }
        }
        halves = found.toArray(new Half[0]);
    }

    boolean isEmpty() {
        return halves.length == 0;
    }

    /**
     * Adds a row with the terms that one of a candidate's members makes with the context's, as {@link CrossTerms}
     * would.
     */
    void addTerms(long[] own, int at, RowBlock into) {
        for (Half half : halves) {
            if (half.otherTag == Members.tag(own, at) && Members.rank(own, at) < maxMembers) {
                long key = Members.key(own, at);
                into.features()
                        .add(
                                half.otherIsFirst ? Hashes.pair(key, half.key) : Hashes.pair(half.key, key),
                                CrossSet.tagOf(half.place),
                                Members.value(own, at) * half.value);
            }
        }
        into.endRow();
    }
}
