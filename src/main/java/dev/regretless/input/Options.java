package dev.regretless.input;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads one object of a settings document that is made of maps, lists, strings, numbers and booleans. Each read gives a
 * key, its default and its range. The reads are recorded, which yields the set of known keys and the resolved document,
 * with its defaults filled in.
 */
public final class Options {
    private static final Map<String, Long> BYTE_UNITS = units(
            List.of("GiB", "MiB", "KiB", "GB", "MB", "KB", "B"),
            1L << 30,
            1 << 20,
            1 << 10,
            1000000000,
            1000000,
            1000,
            1);
    private static final Map<String, Long> TIME_UNITS =
            units(List.of("d", "h", "m", "s", "ms"), 86_400_000, 3_600_000, 60_000, 1000, 1);
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?) ?([A-Za-z]*)");

    private final String path;
    private final Map<?, ?> given;

    private final Set<String> known = new LinkedHashSet<>();
    private final Map<String, Object> resolved = new LinkedHashMap<>();

    public Options(Map<?, ?> given) {
        this("", given);
    }

    private Options(String path, Map<?, ?> given) {
        this.path = path;
        this.given = given;
    }

    /** Reads a nested object, and refuses any key of it that {@code reader} did not ask for. */
    public <T> T object(String key, Function<Options, T> reader) {
        if (!(raw(key, Map.of()) instanceof Map<?, ?> map)) {
            throw invalid(key, "must be an object");
        }
        var nested = new Options(path + key + ".", map);
        T value = reader.apply(nested);
        resolved.put(key, nested.finish());
        return value;
    }

    /** Reads a list of objects, each as {@link #object} does. */
    public <T> List<T> objects(String key, int most, Function<Options, T> reader) {
        if (!(raw(key, List.of()) instanceof List<?> list)
                || list.size() > most
                || !list.stream().allMatch(Map.class::isInstance)) {
            throw invalid(key, "must be a list of at most " + most + " objects");
        }
        var values = new ArrayList<T>();
        var documents = new ArrayList<Map<String, Object>>();
        for (Object member : list) {
            var nested = new Options(path + key + "[" + values.size() + "].", (Map<?, ?>) member);
            values.add(reader.apply(nested));
            documents.add(nested.finish());
        }
        resolved.put(key, List.copyOf(documents));
        return List.copyOf(values);
    }

    /** Reads a string that has no default. {@code rule} says in words what {@code pattern} takes. */
    public String text(String key, String pattern, String rule) {
        if (!(raw(key, "") instanceof String text && text.matches(pattern))) {
            throw invalid(key, "must be " + rule);
        }
        return resolve(key, text);
    }

    /** Reads a list of strings. The caller passes what it keeps of them to {@link #resolve}. */
    public List<String> texts(String key, List<String> fallback, int most) {
        if (!(raw(key, fallback) instanceof List<?> list)
                || list.size() > most
                || !list.stream().allMatch(String.class::isInstance)) {
            throw invalid(key, "must be a list of at most " + most + " strings");
        }
        return list.stream().map(String.class::cast).toList();
    }

    public double number(String key, double fallback, double min, double max) {
        if (!(raw(key, fallback) instanceof Number n && n.doubleValue() >= min && n.doubleValue() <= max)) {
            throw invalid(key, "must be a number from " + UserText.plain(min) + " to " + UserText.plain(max));
        }
        return resolve(key, n.doubleValue() + 0.0);
    }

    public long whole(String key, long fallback, long min, long max) {
        if (!(raw(key, fallback) instanceof Number n
                && n.doubleValue() == Math.rint(n.doubleValue())
                && n.doubleValue() >= (double) min
                && n.doubleValue() <= (double) max)) {
            throw invalid(key, "must be a whole number from " + min + " to " + max);
        }
        return resolve(key, n.longValue());
    }

    public boolean flag(String key, boolean fallback) {
        if (!(raw(key, fallback) instanceof Boolean flag)) {
            throw invalid(key, "must be true or false");
        }
        return resolve(key, flag);
    }

    /** One of an enum's constants, spelt as {@link #spelling} does. */
    public <E extends Enum<E>> E choice(String key, E fallback) {
        Object value = raw(key, spelling(fallback));
        List<E> choices = List.of(fallback.getDeclaringClass().getEnumConstants());
        for (E choice : choices) {
            if (spelling(choice).equals(value)) {
                resolve(key, value);
                return choice;
            }
        }
        throw invalid(
                key,
                "must be one of "
                        + String.join(
                                ", ", choices.stream().map(Options::spelling).toList()));
    }

    /** A size such as {@code 256MiB}, or a number of bytes. */
    public long bytes(String key, String fallback, String min, String max) {
        return quantity(key, fallback, min, max, BYTE_UNITS, "B");
    }

    /** A duration such as {@code 10m}, in milliseconds. */
    public long millis(String key, String fallback, String min, String max) {
        return quantity(key, fallback, min, max, TIME_UNITS, "");
    }

    /** Returns the value unchecked. The caller validates it and passes the result to {@link #resolve}. */
    public Object raw(String key, Object fallback) {
        known.add(key);
        Object value = given.get(key);
        return value == null ? fallback : value;
    }

    public <T> T resolve(String key, T value) {
        resolved.put(key, value);
        return value;
    }

    /** Whether the key was given. Asking makes it a known key. */
    public boolean has(String key) {
        known.add(key);
        return given.get(key) != null;
    }

    public List<String> givenKeys() {
        return given.keySet().stream().map(String::valueOf).sorted().toList();
    }

    public InvalidInputException invalid(String key, String reason) {
        return new InvalidInputException(path + key, reason);
    }

    /** Refuses keys that were never read, and returns the object with its defaults filled in. */
    public Map<String, Object> finish() {
        for (String key : givenKeys()) {
            if (!known.contains(key)) {
                throw invalid(key, unknownKey(key, known));
            }
        }
        return Collections.unmodifiableMap(resolved);
    }

    public static String unknownKey(String key, Collection<String> known) {
        String nearest = Collections.min(known, Comparator.comparingInt(candidate -> distance(key, candidate)));
        return "unknown key; the nearest is '" + nearest + "' (known here: " + String.join(", ", known) + ")";
    }

    /** A constant's name in lower case, with hyphens. */
    public static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private long quantity(String key, String fallback, String min, String max, Map<String, Long> units, String bare) {
        long amount = amount(raw(key, fallback).toString(), units, bare);
        if (amount < amount(min, units, bare) || amount > amount(max, units, bare)) {
            String names = String.join(", ", units.keySet());
            throw invalid(key, "must be from " + min + " to " + max + ", with one of the units " + names);
        }
        for (Map.Entry<String, Long> unit : units.entrySet()) {
            if (amount % unit.getValue() == 0) {
                resolve(key, amount / unit.getValue() + unit.getKey());
                break;
            }
        }
        return amount;
    }

    private static long amount(String text, Map<String, Long> units, String bare) {
        Matcher parts = QUANTITY.matcher(text);
        Long unit = parts.matches() ? units.get(parts.group(2).isEmpty() ? bare : parts.group(2)) : null;
        return unit == null ? -1 : Math.round(Double.parseDouble(parts.group(1)) * unit);
    }

    private static Map<String, Long> units(List<String> names, long... sizes) {
        var units = new LinkedHashMap<String, Long>();
        names.forEach(name -> units.put(name, sizes[units.size()]));
        return units;
    }

    /** Returns the Levenshtein distance, ignoring case. */
    /** The number of characters that must be added, removed or changed to make one text the other, in any case. */
    public static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 0; i < a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < b.length(); j++) {
                int replaced = diagonal + (a.regionMatches(true, i, b, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[b.length()];
    }
}
