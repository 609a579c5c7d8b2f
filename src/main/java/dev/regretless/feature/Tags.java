package dev.regretless.feature;

/**
 * A feature's tag: its field's hash in the upper 29 bits and its form in the lowest two. Crosses select features by
 * the field, and the dense learners give a coordinate to each tag.
 */
public final class Tags {
    public static final int CATEGORY = 0;
    /** A number's sign and power of two, which is a category too. */
    public static final int MAGNITUDE = 1;

    public static final int NUMERIC = 2;
    public static final int SCALED = 3;

    private Tags() {}

    public static int of(long fieldHash, int form) {
        return ((int) (fieldHash >>> 32) & ~7) | form;
    }

    public static int form(int tag) {
        return tag & 3;
    }

    public static int field(int tag) {
        return tag & ~7;
    }

    /** Whether the feature's value is a measurement, where a category's is a count. */
    public static boolean isLinear(int tag) {
        return form(tag) >= NUMERIC;
    }
}
