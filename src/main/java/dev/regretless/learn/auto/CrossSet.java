package dev.regretless.learn.auto;

import java.util.stream.IntStream;

/**
 * The pairs of fields that are in use. Each has one of a few numbered places, and its terms have that place's tag. It
 * is immutable, so a reader keeps one for a whole auction.
 */
final class CrossSet {
    static final int PLACES = 8;
    static final CrossSet EMPTY = new CrossSet(new int[2 * PLACES], 0);

    /** A bit that no field's tag has. */
    private static final int FOUND = 4;

    private static final int BUCKET_BITS = 8;

    /** The tags of place p's two fields are the sides 2p and 2p + 1. */
    private final int[] sides;

    private final int usedPlaces;

    /** For each bucket of tags, a bit for each side whose tag is in it. */
    private final char[] sidesOfBucket = new char[1 << BUCKET_BITS];

    private CrossSet(int[] sides, int usedPlaces) {
        this.sides = sides;
        this.usedPlaces = usedPlaces;
        for (int side = 0; side < sides.length; side++) {
            if (has(side / 2)) {
                sidesOfBucket[bucket(sides[side])] |= (char) (1 << side);
            }
        }
    }

    static int tagOf(int place) {
        return (place << 3) | FOUND;
    }

    static int placeOf(int tag) {
        return tag >> 3;
    }

    static boolean isFound(int tag) {
        return (tag & FOUND) != 0;
    }

    boolean isEmpty() {
        return usedPlaces == 0;
    }

    /** Returns one more than the highest place in use. */
    int span() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(usedPlaces);
    }

    boolean has(int place) {
        return (usedPlaces >> place & 1) != 0;
    }

    IntStream places() {
        return IntStream.range(0, PLACES).filter(this::has);
    }

    int side(int side) {
        return sides[side];
    }

    /** Returns a bit for each side that may have this tag. It is 0 for most tags. */
    int possibleSides(int tag) {
        return sidesOfBucket[bucket(tag)];
    }

    boolean hasSide(int tag) {
        for (int left = possibleSides(tag); left != 0; left &= left - 1) {
            if (sides[Integer.numberOfTrailingZeros(left)] == tag) {
                return true;
            }
        }
        return false;
    }

    boolean contains(int firstTag, int secondTag) {
        for (int place = 0; place < span(); place++) {
            if (has(place) && sides[2 * place] == firstTag && sides[2 * place + 1] == secondTag) {
                return true;
            }
        }
        return false;
    }

    CrossSet with(int place, int firstTag, int secondTag) {
        int[] changed = sides.clone();
        changed[2 * place] = firstTag;
        changed[2 * place + 1] = secondTag;
        return new CrossSet(changed, usedPlaces | 1 << place);
    }

    CrossSet without(int place) {
        return new CrossSet(sides, usedPlaces & ~(1 << place));
    }

    private static int bucket(int tag) {
        return (tag * 0x9e3779b9) >>> (Integer.SIZE - BUCKET_BITS);
    }
}
