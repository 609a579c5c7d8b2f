package dev.regretless.format.json;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.NestedFields;
import dev.regretless.feature.ValueListener;
import dev.regretless.input.InvalidInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the values of JSON's fields, hashing each as it goes by. */
public final class JsonValues {
    private static final Pattern UNSIGNED_EXPONENT = Pattern.compile("[eE](?=\\d)");

    private JsonValues() {}

    /** Reads the object of fields at whose start the parser stands. */
    public static void readFeatures(JsonParser json, FeatureHasher hasher, Features x) {
        Json.require(json, JsonToken.START_OBJECT, "features", "must be an object of fields and their values");
        PlainMembers plain = (text, nameFrom, nameTo, from, to, isNumber) -> hasher.addValue(
                x,
                hasher.field(text, nameFrom, nameTo),
                ValueListener.ALONE,
                text,
                from,
                to,
                isNumber ? Decimal.Syntax.LENIENT : Decimal.Syntax.STRICT);
        while (true) {
            plain.takeFrom(json);
            String name = json.nextName();
            if (name == null) {
                return;
            }
            Field field = hasher.field(name);
            json.nextToken();
            readField(json, hasher, field, x);
        }
    }

    /** Reads the value or the list at which the parser stands. */
    public static void readField(JsonParser json, FeatureHasher hasher, Field field, Features x) {
        readField(json, hasher, field, false, x);
    }

    private static void readField(JsonParser json, FeatureHasher hasher, Field field, boolean isMember, Features x) {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            for (int position = 0; json.nextToken() != JsonToken.END_ARRAY; position++) {
                readValue(json, hasher, field, isMember, position, x);
            }
        } else {
            readValue(json, hasher, field, isMember, ValueListener.ALONE, x);
        }
    }

    private static void readValue(
            JsonParser json, FeatureHasher hasher, Field field, boolean isMember, int position, Features x) {
        JsonToken token = json.currentToken();
        if (!hasher.reads(field) && !hasher.nested().hasDeclaredMembers(field.name())) {
            json.skipChildren();
        } else if (token == JsonToken.START_OBJECT) {
            readObject(json, hasher, field, isMember, x);
        } else if (token == JsonToken.START_ARRAY) {
            throw new InvalidInputException(
                    field.name(), "must be a string, a number, a boolean, an object, or a list of these");
        } else if (!isAbsent(json)) {
            Decimal.Syntax syntax = token.isNumeric() ? Decimal.Syntax.LENIENT : Decimal.Syntax.STRICT;
            hasher.addValue(x, field, position, json.getString(), syntax);
        }
    }

    /** Its numbers wait until it is known whether it has anything else. See {@link NestedFields}. */
    private static void readObject(JsonParser json, FeatureHasher hasher, Field field, boolean isMember, Features x) {
        NestedFields nested = hasher.nested();
        boolean named = nested.takesNamedNumbers(field, isMember);
        var numbers = new ArrayList<Map.Entry<String, String>>();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            json.nextToken();
            if (named && json.currentToken().isNumeric() && !isAbsent(json)) {
                hasher.limits().checkFeatures(numbers.size() + 1);
                numbers.add(Map.entry(name, json.getString()));
            } else if (!isAbsent(json)) {
                named = false;
                readField(json, hasher, nested.member(field, name), true, x);
            }
        }
        for (Map.Entry<String, String> number : numbers) {
            if (named) {
                nested.addNamedNumber(x, field, number.getKey(), number.getValue());
            } else {
                Field member = nested.member(field, number.getKey());
                hasher.addValue(x, member, ValueListener.ALONE, number.getValue(), Decimal.Syntax.LENIENT);
            }
        }
    }

    /** Whether the parser stands at null or NaN. */
    public static boolean isAbsent(JsonParser json) {
        return json.currentToken() == JsonToken.VALUE_NULL
                || (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                        && json.getString().equals("NaN"));
    }

    /**
     * Passes over the value at which the parser stands, and reports its single values that have a wanted dotted name.
     */
    public static void find(JsonParser json, String path, Collection<String> wanted, BiConsumer<String, String> found) {
        if (json.currentToken() == JsonToken.START_OBJECT && leadsTo(path, wanted)) {
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                find(json, path + "." + name, wanted, found);
            }
        } else if (json.currentToken().isScalarValue() && wanted.stream().anyMatch(path::equalsIgnoreCase)) {
            found.accept(path, cell(json));
        }
        json.skipChildren();
    }

    /** Returns a single value as a table's cell. There {@code 1e3} is an id, so a number's exponent gets a sign. */
    public static String cell(JsonParser json) {
        if (isAbsent(json)) {
            return "";
        }
        return json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                ? UNSIGNED_EXPONENT.matcher(json.getString()).replaceFirst("e+")
                : json.getString();
    }

    /** Whether any of some dotted names is below a path. */
    public static boolean leadsTo(String path, Collection<String> names) {
        return names.stream().anyMatch(name -> name.regionMatches(true, 0, path + ".", 0, path.length() + 1));
    }

    public static String scalar(JsonParser json, String key) {
        if (!json.currentToken().isScalarValue()) {
            throw new InvalidInputException(key, "must be a single value");
        }
        return json.getString();
    }

    public static double number(JsonParser json, String key) {
        if (!json.currentToken().isNumeric()) {
            throw new InvalidInputException(key, "must be a number");
        }
        return Double.parseDouble(json.getString());
    }
}
