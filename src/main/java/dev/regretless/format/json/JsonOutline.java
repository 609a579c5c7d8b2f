package dev.regretless.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Field;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * What one look at a JSON document tells before its rows are read: which reader it needs, and when its rows happened.
 * It refuses nothing, since that reader will name any mistake.
 */
public final class JsonOutline {
    private static final String TIME = "time";
    private static final String SCHEMA = "schema";
    private static final String PAYLOAD = "payload";
    private static final Pattern FEATURES = Pattern.compile("fe?a?t.*");

    private final byte[] text;
    private final String timeColumn;
    private final List<String> times = new ArrayList<>(1);
    private @Nullable String usualTime;
    private byte @Nullable [] payload;
    private boolean hasSchema;
    private boolean onlyWraps = true;
    private boolean hasForeignMember;
    private boolean hasEvents;
    private boolean broken;

    /** Takes the name under which a flat object has its time. */
    public JsonOutline(byte[] text, RowKind kind, String timeColumn) {
        this.text = text;
        this.timeColumn = timeColumn;
        try (JsonParser json = Json.tableParser(text, 0, text.length)) {
            if (json.nextToken() == JsonToken.START_ARRAY) {
                readList(json);
            } else {
                readObject(json, kind);
            }
        } catch (JacksonException | InvalidInputException reportedWhenItIsRead) {
            broken = true;
        }
    }

    private void readObject(JsonParser json, RowKind kind) {
        boolean first = true;
        for (String name = json.nextName(); name != null; name = json.nextName(), first = false) {
            JsonToken token = json.nextToken();
            hasForeignMember |= !kind.keys().contains(name);
            onlyWraps &= name.equals(SCHEMA) || name.equals(PAYLOAD);
            hasSchema |= name.equals(SCHEMA);
            hasEvents |= holdsFeatures(name, token, kind);
            if (first && name.equals("events") && token == JsonToken.START_ARRAY) {
                readList(json);
            } else if (onlyWraps && name.equals(PAYLOAD)) {
                payload = content(json);
            } else if (isGiven(token) && name.equalsIgnoreCase(timeColumn)) {
                times.add(json.getString());
            } else if (isGiven(token) && name.equals(TIME)) {
                usualTime = json.getString();
            }
            if (hasEvents && !times().isEmpty()) {
                return;
            }
            json.skipChildren();
        }
        onlyWraps &= json.nextToken() == null;
    }

    /** A misspelt "features" counts too, so that it is refused by name and not read as a column. */
    private static boolean holdsFeatures(String name, JsonToken token, RowKind kind) {
        return token == JsonToken.START_OBJECT
                ? name.equals("features") || FEATURES.matcher(Field.fold(name)).matches()
                : token == JsonToken.START_ARRAY && kind == RowKind.QUERY && name.equals("candidates");
    }

    private void readList(JsonParser json) {
        hasEvents = true;
        while (json.nextToken() == JsonToken.START_OBJECT) {
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                if (isGiven(json.nextToken()) && name.equals(TIME)) {
                    times.add(json.getString());
                }
                json.skipChildren();
            }
        }
    }

    private static boolean isGiven(JsonToken token) {
        return token.isScalarValue() && token != JsonToken.VALUE_NULL;
    }

    private byte[] content(JsonParser json) {
        if (!json.currentToken().isStructStart()) {
            return (isGiven(json.currentToken()) ? json.getString() : "").getBytes(UTF_8);
        }
        int start = (int) json.currentTokenLocation().getByteOffset();
        json.skipChildren();
        return Arrays.copyOfRange(text, start, (int) json.currentLocation().getByteOffset());
    }

    /** Whether it is a row of a table: an object with a member that no event has, and with no object of features. */
    public boolean isFlat() {
        return hasForeignMember && !hasEvents;
    }

    /** Whether it is not valid JSON, as far as it was looked at. */
    public boolean isBroken() {
        return broken;
    }

    /** The times of its rows, as they are written. */
    public List<String> times() {
        return usualTime == null || isFlat() || !times.isEmpty() ? times : List.of(usualTime);
    }

    /** Its content if it has a schema, a payload and nothing else, as Kafka Connect's JSON converter writes it. */
    public byte @Nullable [] payload() {
        return hasSchema && onlyWraps && !broken ? payload : null;
    }
}
