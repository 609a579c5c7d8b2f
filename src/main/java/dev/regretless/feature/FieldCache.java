package dev.regretless.feature;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names of fields for one hasher, and notes those that a directory lacks. A name that the directory has
 * costs one comparison of integers for each use. For one thread.
 */
final class FieldCache {
    private static final int MAX_FIELDS = 1024;
    private static final int MAX_NAME = 64;
    private static final int MAX_UNCACHED = 64;

    private final Map<String, FieldKind> kinds = new HashMap<>();
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<Integer, String> unknown = new LinkedHashMap<>();

    /** The latest fields that found no room among the entries. */
    private final Deque<Field> uncached = new ArrayDeque<>();

    private @Nullable FieldNames known;

    /** Grows whenever the cached fields have to be looked up in the directory again. */
    private long round;

    private static final class Entry {
        final Field field;
        long notedIn;

        Entry(Field field) {
            this.field = field;
        }
    }

    FieldCache(Map<String, FieldKind> settings) {
        settings.forEach((name, kind) -> kinds.put(Field.fold(name), kind));
    }

    /** Returns the field, or null if it has to be {@linkplain #resolve resolved}. */
    @Nullable
    Field cached(String name) {
        Entry entry = entries.get(name);
        return entry == null ? null : use(entry);
    }

    Field resolve(String name) {
        FieldKind others = kinds.getOrDefault(FeatureSettings.OTHERS, FieldKind.AUTO);
        var entry = new Entry(new Field(name, Field.hashOf(name), kinds.getOrDefault(Field.fold(name), others)));
        if (entries.size() < MAX_FIELDS && name.length() <= MAX_NAME) {
            entries.put(name, entry);
        } else {
            uncached.addFirst(entry.field);
            if (uncached.size() > MAX_UNCACHED) {
                uncached.removeLast();
            }
        }
        return use(entry);
    }

    @Nullable
    String nameOf(int field) {
        return Stream.concat(uncached.stream(), entries.values().stream().map(entry -> entry.field))
                .filter(it -> Tags.of(it.hash(), 0) == field)
                .map(it -> FieldNames.shown(it.name()))
                .findFirst()
                .orElse(null);
    }

    private Field use(Entry entry) {
        if (entry.notedIn != round) {
            entry.notedIn = round;
            note(entry.field);
        }
        return entry.field;
    }

    private void note(Field field) {
        int tag = Tags.of(field.hash(), 0);
        if (known != null
                && known.get(tag) == null
                && field.kind() != FieldKind.IGNORE
                && unknown.size() < FieldNames.KEPT) {
            unknown.putIfAbsent(tag, FieldNames.shown(field.name()));
        }
    }

    @SuppressWarnings("ReferenceEquality") // A directory that gains nothing stays the same object.
    void noteNamesMissingFrom(FieldNames directory) {
        if (directory != known || !unknown.isEmpty()) {
            known = directory;
            unknown.clear();
            round++;
        }
    }

    FieldNames notedNames() {
        return unknown.isEmpty() ? FieldNames.NONE : FieldNames.of(unknown);
    }
}
