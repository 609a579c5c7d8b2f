package dev.regretless.feature;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/** The text of some categories, by their keys. Logs hold it only for the fields in {@code segments}. */
public record ValueNames(Map<Long, String> byKey) {
    public static final ValueNames NONE = new ValueNames(Map.of());

    /** The most that one request carries. */
    public static final int MAX = 2048;

    /** Covers one entry at its longest. */
    private static final int ENTRY_BYTES = 280;

    /** Collects the text of the values that a hasher reads in some fields. For one thread. */
    public static final class Collector {
        private final long[] fieldHashes;
        private final LongPredicate known;
        private final Map<Long, String> found = new LinkedHashMap<>();

        /** Passes over the keys that are {@code known}. */
        public Collector(List<String> fields, LongPredicate known) {
            this.fieldHashes = fields.stream().mapToLong(Field::hashOf).toArray();
            this.known = known;
        }

        boolean watches(Field field) {
            for (long hash : fieldHashes) {
                if (hash == field.hash()) {
                    return true;
                }
            }
            return false;
        }

        boolean wants(Field field, long key) {
            return watches(field) && found.size() < MAX && !found.containsKey(key) && !known.test(key);
        }

        void add(long key, String text) {
            found.put(key, FieldNames.shown(text));
        }

        public ValueNames names() {
            return new ValueNames(found);
        }
    }

    /** An upper bound on its stored size. */
    public long bytes() {
        return (long) ENTRY_BYTES * byKey.size();
    }

    public void write(StateSink out) {
        out.putLong(byKey.size());
        byKey.forEach((key, text) -> {
            out.putLong(key);
            out.putString(text);
        });
    }

    public static ValueNames read(StateReader in) throws IOException {
        var names = new LinkedHashMap<Long, String>();
        for (int left = in.getCount(MAX); left > 0; left--) {
            names.put(in.getLong(), FieldNames.shown(in.getString()));
        }
        return new ValueNames(names);
    }
}
