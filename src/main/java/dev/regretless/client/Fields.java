package dev.regretless.client;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.NestedFields;
import dev.regretless.feature.ValueListener;
import dev.regretless.input.UserText;
import dev.regretless.predict.KeptCandidate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * A caller's features, checked and copied. Hashing them here gives the same row as the service's reading of the JSON
 * that they write.
 */
final class Fields extends KeptCandidate {
    private static final Set<Class<?>> NUMBERS = Set.of(
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class);

    /** With the members that are around it in a request, it stays within what the service parses. */
    private static final int MAX_DEPTH = 10;

    private final String[] names;

    /** Each is null, a {@code String}, a {@link Numeral}, a {@link Members}, or an {@code Object[]} of these. */
    private final @Nullable Object[] values;

    /** A finite number as JSON spells it. */
    private record Numeral(String text) {}

    private record Members(Fields fields) {}

    private Fields(String[] names, @Nullable Object[] values) {
        this.names = names;
        this.values = values;
    }

    static Fields of(Map<String, ?> features) {
        return of(features, 0);
    }

    private static Fields of(Map<?, ?> features, int depth) {
        var fields = new Fields(new String[features.size()], new @Nullable Object[features.size()]);
        int at = 0;
        for (Map.Entry<?, ?> field : features.entrySet()) {
            if (!(requireNonNull(field.getKey(), "a field's name is null") instanceof String name)) {
                throw refusal(field.getKey().toString(), "a map's keys must be strings");
            }
            Object given = field.getValue();
            fields.names[at] = name;
            fields.values[at++] = given instanceof String ? given : checkedField(name, given, depth);
        }
        return fields;
    }

    private static @Nullable Object checkedField(String field, @Nullable Object value, int depth) {
        if (depth > MAX_DEPTH) {
            throw refusal(field, "is nested more deeply than the limit, " + MAX_DEPTH);
        }
        return value instanceof Collection<?> list
                ? list.stream()
                        .map(element -> checked(field, element, depth + 1))
                        .toArray()
                : checked(field, value, depth);
    }

    private static @Nullable Object checked(String field, @Nullable Object value, int depth) {
        if (value == null || (value instanceof Number number && Double.isNaN(number.doubleValue()))) {
            return null;
        } else if (NUMBERS.contains(value.getClass())) {
            // JSON has no infinity.
            return Double.isFinite(((Number) value).doubleValue()) ? new Numeral(value.toString()) : value.toString();
        } else if (value instanceof CharSequence || value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof Map<?, ?> given) {
            return new Members(of(given, depth + 1));
        }
        throw refusal(
                field,
                "must be text, a number, a boolean, a map, or a collection of these, and has a "
                        + value.getClass().getTypeName());
    }

    private static IllegalArgumentException refusal(String field, String problem) {
        return new IllegalArgumentException("field " + UserText.quote(field) + ": " + problem);
    }

    /** Returns these and the other's together. A field that both have keeps both values, as in an auction. */
    Fields and(Fields other) {
        var both = new Fields(
                Arrays.copyOf(names, names.length + other.names.length),
                Arrays.copyOf(values, values.length + other.values.length));
        System.arraycopy(other.names, 0, both.names, names.length, other.names.length);
        System.arraycopy(other.values, 0, both.values, values.length, other.values.length);
        return both;
    }

    @Override
    public void hash(FeatureHasher hasher, Features row) {
        for (int i = 0; i < names.length; i++) {
            hashField(hasher, row, hasher.field(names[i]), false, values[i]);
        }
    }

    private static void hashField(
            FeatureHasher hasher, Features row, Field field, boolean isMember, @Nullable Object value) {
        if (value instanceof Object[] list) {
            for (int position = 0; position < list.length; position++) {
                hash(hasher, row, field, isMember, position, list[position]);
            }
        } else {
            hash(hasher, row, field, isMember, ValueListener.ALONE, value);
        }
    }

    private static void hash(
            FeatureHasher hasher, Features row, Field field, boolean isMember, int position, @Nullable Object value) {
        if (value instanceof String text) {
            hasher.addValue(row, field, position, text, Decimal.Syntax.STRICT);
        } else if (value instanceof Numeral number) {
            hasher.addValue(row, field, position, number.text, Decimal.Syntax.LENIENT);
        } else if (value instanceof Members members) {
            members.fields.hashAsMembers(hasher, row, field, isMember);
        }
    }

    private void hashAsMembers(FeatureHasher hasher, Features row, Field parent, boolean isMember) {
        NestedFields nested = hasher.nested();
        boolean named = nested.takesNamedNumbers(parent, isMember)
                && Arrays.stream(values).allMatch(value -> value == null || value instanceof Numeral);
        for (int i = 0; i < names.length; i++) {
            if (!named) {
                hashField(hasher, row, nested.member(parent, names[i]), true, values[i]);
            } else if (values[i] instanceof Numeral number) {
                nested.addNamedNumber(row, parent, names[i], number.text);
            }
        }
    }

    /** Writes the member {@code features}. */
    void write(JsonGenerator json) {
        writeObject(json.writeName("features"));
    }

    private void writeObject(JsonGenerator json) {
        json.writeStartObject();
        for (int i = 0; i < names.length; i++) {
            write(json.writeName(names[i]), values[i]);
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, @Nullable Object value) {
        if (value instanceof Object[] list) {
            json.writeStartArray();
            Stream.of(list).forEach(element -> write(json, element));
            json.writeEndArray();
        } else if (value instanceof Members members) {
            members.fields.writeObject(json);
        } else if (value instanceof Numeral number) {
            json.writeNumber(number.text);
        } else {
            json.writeString((String) value);
        }
    }
}
