package dev.regretless.format.json;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.ChoiceMembers;
import dev.regretless.format.row.Counts;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.Values;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.input.UserText;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the members of a JSON example, hashing each value as it goes by. */
public final class JsonExamples {
    private static final int ABSENT = -1;

    private final FeatureHasher hasher;
    private final RowKind kind;
    private final ChoiceMembers choice = new ChoiceMembers();
    private boolean hasFeatures;
    private int clicks;
    private int impressions;

    JsonExamples(FeatureHasher hasher, RowKind kind) {
        this.hasher = hasher;
        this.kind = kind;
    }

    /** Reads the object at whose start the parser stands. */
    void read(JsonParser json, Example into) {
        Json.require(json, JsonToken.START_OBJECT, null, "an example must be a JSON object");
        readFrom(json, json.nextName(), into);
    }

    /** Reads the rest of an object whose first key has been read. */
    void readFrom(JsonParser json, @Nullable String firstKey, Example into) {
        hasFeatures = false;
        choice.clear();
        clicks = ABSENT;
        impressions = ABSENT;
        for (String key = firstKey; key != null; key = json.nextName()) {
            boolean absent = json.nextToken() == JsonToken.VALUE_NULL;
            if (!kind.keys().contains(key) && !kind.takesChoice(key)) {
                boolean count = key.equals(Counts.CLICKS) || key.equals(Counts.IMPRESSIONS);
                throw new InvalidInputException(
                        key,
                        count
                                ? "counts belong to examples, which go to /update; this feed takes single events"
                                : Options.unknownKey(key, kind.keys()));
            }
            if (!absent) {
                readMember(json, key, into);
            }
        }
        if (!hasFeatures && kind != RowKind.CLICK) {
            throw new InvalidInputException("features", "is missing");
        }
        if (clicks != ABSENT || impressions != ABSENT) {
            setCounts(into);
        } else if (kind == RowKind.EXAMPLE && !into.labelled()) {
            throw new InvalidInputException(Labels.FIELD, "is missing");
        }
        if (into.value() > 0 && into.labelled() && (!into.click() || into.hasCounts())) {
            throw new InvalidInputException(Values.FIELD, "goes with the label 1");
        }
        if (into.weight() == 0) {
            throw new InvalidInputException("weight", "must be above 0");
        }
        if ((kind == RowKind.IMPRESSION || kind == RowKind.CLICK) && into.id() == 0) {
            throw new InvalidInputException("id", "is missing");
        }
    }

    private void setCounts(Example into) {
        if (into.labelled()) {
            throw new InvalidInputException(
                    Labels.FIELD, "cannot stand beside 'clicks' and 'impressions', which replace it");
        } else if (clicks == ABSENT || impressions == ABSENT) {
            throw new InvalidInputException(
                    clicks == ABSENT ? Counts.CLICKS : Counts.IMPRESSIONS,
                    "is missing; 'clicks' and 'impressions' go together");
        }
        Counts.set(into, Counts.CLICKS, clicks, impressions);
    }

    private void readMember(JsonParser json, String key, Example into) {
        switch (key) {
            case "features" -> {
                readFeatures(json, hasher, into.features());
                hasFeatures = true;
            }
            case "label" -> into.setLabel(Labels.parse(key, scalar(json, key)));
            case Counts.CLICKS -> clicks = Counts.parse(key, scalar(json, key), false);
            case Counts.IMPRESSIONS -> impressions = Counts.parse(key, scalar(json, key), false);
            case Values.FIELD -> into.setValue(Values.parse(key, scalar(json, key)));
            case "id" -> hasher.setId(into, scalar(json, key));
            case "time" -> into.setTime(EventTimes.parse(key, json.getString(), System.currentTimeMillis()));
            case "probability" -> {
                into.setServed(number(json, key));
                if (!(into.served() >= 0 && into.served() <= 1)) {
                    throw new InvalidInputException(key, "must be from 0 to 1");
                }
            }
            case "weight" -> hasher.setWeight(into, number(json, key));
            default -> choice.read(key, key, scalar(json, key), into);
        }
    }

    /** Reads the object of fields at whose start the parser stands. */
    public static void readFeatures(JsonParser json, FeatureHasher hasher, Features x) {
        Json.require(json, JsonToken.START_OBJECT, "features", "must be an object of fields and their values");
        while (true) {
            if (json instanceof FeatureParser parser) {
                parser.readPlainMembers(hasher, x);
            }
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
        if (json.currentToken() == JsonToken.START_ARRAY) {
            for (int position = 0; json.nextToken() != JsonToken.END_ARRAY; position++) {
                readValue(json, hasher, field, position, x);
            }
        } else {
            readValue(json, hasher, field, ValueListener.ALONE, x);
        }
    }

    private static void readValue(JsonParser json, FeatureHasher hasher, Field field, int position, Features x) {
        JsonToken token = json.currentToken();
        if (!hasher.reads(field)) {
            json.skipChildren();
        } else if (token == JsonToken.START_OBJECT) {
            readNamedValues(json, hasher, field, x);
        } else if (token == JsonToken.START_ARRAY) {
            throw new InvalidInputException(
                    field.name(),
                    "must be a string, a number, a boolean, an object of names to numbers, or a list of these");
        } else if (token != JsonToken.VALUE_NULL) {
            Decimal.Syntax syntax = token.isNumeric() ? Decimal.Syntax.LENIENT : Decimal.Syntax.STRICT;
            hasher.addValue(x, field, position, json.getString(), syntax);
        }
    }

    /** Reads {@code {"sale": 0.4}} as {@link VwLines} reads {@code sale:0.4}. */
    private static void readNamedValues(JsonParser json, FeatureHasher hasher, Field field, Features x) {
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            if (json.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            } else if (!json.currentToken().isNumeric()) {
                throw new InvalidInputException(
                        field.name(),
                        "an object's values must be numbers, and that of " + UserText.quote(name) + " is not");
            }
            hasher.addMember(x, field, name, json.getString());
        }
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
