package dev.regretless.feature;

import dev.regretless.input.UserText;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bounded directory of the names of fields, by {@link Tags#field}, since logs and learners hold only hashes. It is
 * immutable, so any thread may read it.
 *
 * <p>A field keeps the spelling that it came with first. The first {@link #KEPT} names stay for good. The others leave
 * oldest first when the directory is full, and come back with the next request that has them. So a flood of new names
 * neither pushes out the model's first fields nor locks out later ones.
 */
public final class FieldNames {
    public static final FieldNames NONE = new FieldNames(new LinkedHashMap<>());

    static final int CAPACITY = 1024;
    static final int KEPT = CAPACITY / 2;

    private static final int MAX_CODE_POINTS = 64;

    /** Covers one entry at its longest, both in the heap and stored. */
    private static final int ENTRY_BYTES = 400;

    /** In the order of arrival. */
    private final Map<Integer, String> byField;

    private FieldNames(Map<Integer, String> byField) {
        this.byField = byField;
    }

    /** Takes names that {@link #shown} has returned, in the map's order. */
    static FieldNames of(Map<Integer, String> names) {
        return new FieldNames(new LinkedHashMap<>(names));
    }

    /** Makes a name that a caller wrote short and printable. */
    public static String shown(String written) {
        String name = UserText.printable(written.strip());
        return name.codePointCount(0, name.length()) > MAX_CODE_POINTS
                ? name.substring(0, name.offsetByCodePoints(0, MAX_CODE_POINTS - 3)) + "..."
                : name;
    }

    /** Returns the field's name, or null if it is not known. */
    public @Nullable String get(int field) {
        return byField.get(field);
    }

    /** Returns the field's name, or a description in parentheses where there is none to give. */
    public String describe(int field) {
        String name = get(field);
        return name == null
                ? String.format(Locale.ROOT, "(unknown field %08x)", field)
                : name.isEmpty() ? "(no name)" : name;
    }

    public int size() {
        return byField.size();
    }

    /** Whether it has names, and has never had to drop one. */
    public boolean isComplete() {
        return size() > 0 && size() < CAPACITY;
    }

    /** An upper bound on its size, in the heap or stored. */
    public long bytes() {
        return (long) ENTRY_BYTES * size();
    }

    /** Returns a directory that also has the other's names. That is this one if none of them is new. */
    public FieldNames with(FieldNames other) {
        if (other.byField.isEmpty() || byField.keySet().containsAll(other.byField.keySet())) {
            return this;
        }
        var all = new LinkedHashMap<>(byField);
        other.byField.forEach(all::putIfAbsent);
        all.keySet().stream()
                .skip(KEPT)
                .limit(Math.max(0, all.size() - CAPACITY))
                .toList()
                .forEach(all::remove);
        return new FieldNames(all);
    }

    /** The names that stay are written sorted, so that the order of a table's columns is no part of a checksum. */
    public void write(StateSink out) {
        out.putLong(size());
        Stream.concat(
                        byField.entrySet().stream().limit(KEPT).sorted(Map.Entry.comparingByKey()),
                        byField.entrySet().stream().skip(KEPT))
                .forEachOrdered(entry -> {
                    out.putLong(entry.getKey());
                    out.putString(entry.getValue());
                });
    }

    public static FieldNames read(StateReader in) throws IOException {
        var names = new LinkedHashMap<Integer, String>();
        for (int left = in.getCount(CAPACITY); left > 0; left--) {
            names.put((int) in.getLong(), shown(in.getString()));
        }
        return new FieldNames(names);
    }
}
