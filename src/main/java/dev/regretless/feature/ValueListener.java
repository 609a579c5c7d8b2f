package dev.regretless.feature;

/** Is told the text of values as a hasher reads them, whatever their format, and even if their field is ignored. */
public interface ValueListener {
    /** The position of a value that is in no list. */
    int ALONE = -1;

    boolean wants(Field field);

    /**
     * Takes a value.
     *
     * @param name what comes before it within its field, as in {@code age:3} or {@code shop=north}; else empty
     * @param position its place in a JSON list, or {@link #ALONE}
     */
    void accept(Field field, String name, String text, int position);
}
