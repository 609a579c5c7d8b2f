package dev.regretless.feature;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Is told the text of values as a hasher reads them, whatever their format, and even if their field is ignored. */
public interface ValueListener {
    /** The position of a value that is in no list. */
    int ALONE = -1;

    /** That of a member of an object of names to numbers. */
    int MEMBER = -2;

    /** That of a number with a name or an index, in the sparse formats. */
    int NAMED = -3;

    boolean wants(Field field);

    /**
     * Takes a value.
     *
     * @param name what comes before it within its field, as in {@code age:3} or {@code shop=north}; else empty
     * @param position its place in a JSON list, or {@link #ALONE}
     */
    void accept(Field field, String name, String text, int position);

    /**
     * Takes a word of text. One such as {@code site=news} has a name, which is what comes before its first =, ^ or
     * colon.
     */
    default void acceptWord(Field field, byte[] text, int from, int to) {
        int end = from;
        while (end < to && text[end] != '=' && text[end] != '^' && text[end] != ':') {
            end++;
        }
        accept(
                field,
                end < to ? new String(text, from, end - from, UTF_8) : "",
                new String(text, from, to - from, UTF_8),
                ALONE);
    }
}
