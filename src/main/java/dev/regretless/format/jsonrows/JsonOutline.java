package dev.regretless.format.jsonrows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Field;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonValues;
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
    private final RowKind kind;

    /** Null if only the first row's shape is wanted. */
    private final @Nullable String timeColumn;

    private final List<String> times = new ArrayList<>(1);
    private final List<String> usualTimes = new ArrayList<>(1);
    private byte @Nullable [] payload;
    private boolean hasSchema;
    private boolean onlyWraps = true;
    private boolean hasForeignMember;
    private boolean hasEvents;
    private boolean broken;

    /** Takes the name under which a flat object has its time. */
    public JsonOutline(byte[] text, RowKind kind, String timeColumn) {
        this(text, 0, text.length, kind, timeColumn, true);
    }

    private JsonOutline(byte[] text, int from, int to, RowKind kind, @Nullable String timeColumn, boolean isDocument) {
        this.text = text;
        this.kind = kind;
        this.timeColumn = timeColumn;
        try (JsonParser json = Json.parser(text, from, to)) {
            if (json.nextToken() == JsonToken.START_ARRAY) {
                readList(json);
            } else if (readObject(json, isDocument)) {
                onlyWraps &= json.nextToken() == null;
            }
        } catch (JacksonException | InvalidInputException reportedWhenItIsRead) {
            broken = true;
        }
    }

    static boolean isFlat(byte[] text, int from, int to, RowKind kind, boolean isDocument) {
        return new JsonOutline(text, from, to, kind, null, isDocument).isFlat();
    }

    /** Returns false if it has stopped within the object, since it knows enough. */
    private boolean readObject(JsonParser json, boolean isDocument) {
        boolean first = isDocument;
        for (String name = json.nextName(); name != null; name = json.nextName(), first = false) {
            JsonToken token = json.nextToken();
            if (first && name.equals("events") && token == JsonToken.START_ARRAY) {
                readList(json);
                return false;
            }
            hasForeignMember |= !kind.keys().contains(name);
            onlyWraps &= name.equals(SCHEMA) || name.equals(PAYLOAD);
            hasSchema |= name.equals(SCHEMA);
            hasEvents |= holdsFeatures(name, token, kind);
            if (timeColumn != null) {
                readMember(json, name, timeColumn);
            }
            if (hasEvents && (timeColumn == null || (isDocument && !times().isEmpty()))) {
                return false;
            }
            json.skipChildren();
        }
        return true;
    }

    private void readMember(JsonParser json, String name, String column) {
        boolean given = json.currentToken().isScalarValue() && !JsonValues.isAbsent(json);
        if (onlyWraps && name.equals(PAYLOAD)) {
            payload = given ? json.getString().getBytes(UTF_8) : content(json);
        } else if (given && name.equalsIgnoreCase(column)) {
            times.add(json.getString());
        } else if (given && name.equals(TIME)) {
            usualTimes.add(json.getString());
        } else if (json.currentToken() == JsonToken.START_OBJECT && column.indexOf('.') > 0) {
            JsonValues.find(json, name, List.of(column), (path, time) -> times.add(time));
        }
    }

    /** A misspelt "features" counts too, so that it is refused by name and not read as a column. */
    private static boolean holdsFeatures(String name, JsonToken token, RowKind kind) {
        return token == JsonToken.START_OBJECT
                ? name.equals("features") || FEATURES.matcher(Field.fold(name)).matches()
                : token == JsonToken.START_ARRAY && kind == RowKind.QUERY && name.equals("candidates");
    }

    private void readList(JsonParser json) {
        onlyWraps = false;
        boolean more = true;
        while (more && json.nextToken() == JsonToken.START_OBJECT) {
            more = readObject(json, false) && timeColumn != null;
        }
    }

    private byte[] content(JsonParser json) {
        if (!json.currentToken().isStructStart()) {
            return new byte[0];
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
        return isFlat() || !times.isEmpty() ? times : usualTimes;
    }

    /** Its content if it has a schema, a payload and nothing else, as Kafka Connect's JSON converter writes it. */
    public byte @Nullable [] payload() {
        return hasSchema && onlyWraps && !broken ? payload : null;
    }
}
