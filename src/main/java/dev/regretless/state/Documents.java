package dev.regretless.state;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores a settings document in a snapshot or a log, in a binary form that preserves each value exactly. */
public final class Documents {
    private static final int MAP = 0;
    private static final int LIST = 1;
    private static final int STRING = 2;
    private static final int WHOLE = 3;
    private static final int NUMBER = 4;
    private static final int FLAG = 5;
    private static final int NULL = 6;
    private static final int MAX_DEPTH = 8;
    private static final int MAX_ENTRIES = 100_000;

    private Documents() {}

    /** Writes a value. Null occurs only in a patch, where it removes a setting that has no default. */
    public static void write(StateSink out, @Nullable Object value) {
        if (value == null) {
            out.putLong(NULL);
        } else if (value instanceof Map<?, ?> map) {
            out.putLong(MAP);
            out.putLong(map.size());
            map.forEach((key, member) -> {
                out.putString(key.toString());
                write(out, member);
            });
        } else if (value instanceof List<?> list) {
            out.putLong(LIST);
            out.putLong(list.size());
            list.forEach(member -> write(out, member));
        } else if (value instanceof Long whole) {
            out.putLong(WHOLE);
            out.putLong(whole);
        } else if (value instanceof Double number) {
            out.putLong(NUMBER);
            out.putDouble(number);
        } else if (value instanceof Boolean flag) {
            out.putLong(FLAG);
            out.putBoolean(flag);
        } else {
            out.putLong(STRING);
            out.putString((String) value);
        }
    }

    public static Map<String, Object> read(StateReader in) throws IOException {
        StateReader.require(in.getLong() == MAP, "its settings are not an object");
        return readMap(in, 0);
    }

    /**
     * Returns {@code base} with {@code patch} merged into it recursively. A null member of the patch removes the key.
     */
    public static Map<String, Object> merge(Map<?, ?> base, Map<?, ?> patch) {
        var merged = new LinkedHashMap<String, Object>();
        base.forEach((key, value) -> merged.put(key.toString(), value));
        patch.forEach((key, value) -> merged.compute(
                key.toString(),
                (name, old) -> old instanceof Map<?, ?> a && value instanceof Map<?, ?> b ? merge(a, b) : value));
        return merged;
    }

    private static Map<String, Object> readMap(StateReader in, int depth) throws IOException {
        var map = new LinkedHashMap<String, Object>();
        for (int left = in.getCount(MAX_ENTRIES); left > 0; left--) {
            map.put(in.getString(), readValue(in, depth + 1));
        }
        return map;
    }

    private static @Nullable Object readValue(StateReader in, int depth) throws IOException {
        StateReader.require(depth < MAX_DEPTH, "its settings are nested too deeply");
        return switch (in.getCount(NULL)) {
            case MAP -> readMap(in, depth);
            case LIST -> {
                var list = new ArrayList<Object>();
                for (int left = in.getCount(MAX_ENTRIES); left > 0; left--) {
                    list.add(readValue(in, depth + 1));
                }
                yield list;
            }
            case WHOLE -> Long.valueOf(in.getLong());
            case NUMBER -> Double.valueOf(in.getDouble());
            case FLAG -> in.getBoolean();
            case NULL -> null;
            default -> in.getString();
        };
    }
}
