package dev.regretless.client;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.ValueListener;
import dev.regretless.input.UserText;
import dev.regretless.predict.KeptCandidate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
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

    private final String[] names;

    /** Each is null, a {@code String}, a {@link Numeral}, a {@link Members}, or an {@code Object[]} of these. */
    private final @Nullable Object[] values;

    /** A finite number as JSON spells it. */
    private record Numeral(String text) {}

    private record Members(Map<String, String> numbers) {}

    private Fields(String[] names, @Nullable Object[] values) {
        this.names = names;
        this.values = values;
    }

    static Fields of(Map<String, ?> features) {
        var fields = new Fields(new String[features.size()], new @Nullable Object[features.size()]);
        int at = 0;
        for (Map.Entry<String, ?> field : features.entrySet()) {
            String name = requireNonNull(field.getKey(), "a field's name is null");
            Object given = field.getValue();
            fields.names[at] = name;
            fields.values[at++] = given instanceof String
                    ? given
                    : given instanceof Collection<?> list
                            ? list.stream()
                                    .map(element -> checked(name, element))
                                    .toArray()
                            : checked(name, given);
        }
        return fields;
    }

    private static @Nullable Object checked(String field, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (NUMBERS.contains(value.getClass())) {
            // JSON has no NaN. As text it means absent, unless the model says otherwise.
            return Double.isFinite(((Number) value).doubleValue()) ? new Numeral(value.toString()) : value.toString();
        } else if (value instanceof CharSequence || value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof Map<?, ?> given) {
            var numbers = new LinkedHashMap<String, String>();
            given.forEach((name, number) -> {
                if (name instanceof String text && checked(field, number) instanceof Numeral numeral) {
                    numbers.put(text, numeral.text);
                } else if (number != null) {
                    throw refusal(field, "a map must be of strings to finite numbers");
                }
            });
            return new Members(numbers);
        }
        throw refusal(
                field,
                "must be text, a number, a boolean, a map of names to numbers, or a collection of these, and has a "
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
            Field field = hasher.field(names[i]);
            if (values[i] instanceof Object[] list) {
                for (int position = 0; position < list.length; position++) {
                    hash(hasher, row, field, position, list[position]);
                }
            } else {
                hash(hasher, row, field, ValueListener.ALONE, values[i]);
            }
        }
    }

    private static void hash(FeatureHasher hasher, Features row, Field field, int position, @Nullable Object value) {
        if (value instanceof String text) {
            hasher.addValue(row, field, position, text, Decimal.Syntax.STRICT);
        } else if (value instanceof Numeral number) {
            hasher.addValue(row, field, position, number.text, Decimal.Syntax.LENIENT);
        } else if (value instanceof Members members) {
            members.numbers.forEach((name, number) -> hasher.addMember(row, field, name, number));
        }
    }

    /** Writes the member {@code features}. */
    void write(JsonGenerator json) {
        json.writeObjectPropertyStart("features");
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
            json.writeStartObject();
            members.numbers.forEach((name, number) -> json.writeName(name).writeNumber(number));
            json.writeEndObject();
        } else if (value instanceof Numeral number) {
            json.writeNumber(number.text);
        } else {
            json.writeString((String) value);
        }
    }
}
