package dev.regretless.feature;

import java.util.Locale;

/** A named input with its kind, resolved once so that each of its values costs one hash. */
public record Field(String name, long hash, FieldKind kind) {
    /**
     * The form in which names are compared. Letter case does not count, because spreadsheets and databases change it.
     * One-letter names keep theirs: Vowpal Wabbit files use both {@code a} and {@code A} as namespaces.
     */
    public static String fold(String name) {
        String stripped = name.strip();
        return stripped.length() == 1 ? stripped : stripped.toLowerCase(Locale.ROOT);
    }

    /** Returns what {@link Tags#field} gives for the features of the field with this name. */
    public static int tagOf(String name) {
        return Tags.of(hashOf(name), 0);
    }

    public static long hashOf(String name) {
        return Hashes.of(fold(name));
    }
}
