package dev.regretless.format.jsonrows;

import dev.regretless.feature.Example;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.RowReader;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A JSON document in memory: one row, {@code {"events": [...]}}, or a bare list of rows. */
public final class JsonEvents implements RowReader {
    private static final String EVENTS = "events";

    private final JsonParser json;
    private final byte[] body;
    private final JsonRow rows;
    private final boolean flat;
    private Shape shape = Shape.UNREAD;
    private long row;

    private enum Shape {
        UNREAD,
        LIST,
        WRAPPED_LIST,
        FINISHED
    }

    /** Reads a request's body, whose first row tells whether they are flat. */
    public JsonEvents(byte[] body, JsonRow rows) {
        this(body, rows, rows.isFlat(body, 0, body.length, true));
    }

    public JsonEvents(byte[] body, JsonRow rows, boolean flat) {
        this.json = Json.parser(body, 0, body.length);
        this.body = body;
        this.rows = rows;
        this.flat = flat;
    }

    @Override
    public boolean next(Example into) throws IOException {
        try {
            return switch (shape) {
                case UNREAD -> first(into);
                case LIST, WRAPPED_LIST -> nextOfList(into);
                case FINISHED -> false;
            };
        } catch (JacksonException e) {
            throw new UnreadableInputException(locate(Json.invalid(e)));
        }
    }

    private boolean first(Example into) throws IOException {
        try {
            json.nextToken();
        } catch (JacksonException e) {
            throw new UnreadableInputException(
                    "bad JSON at the body's start; other formats need their Content-Type, such as text/csv");
        }
        if (json.currentToken() == JsonToken.START_ARRAY) {
            shape = Shape.LIST;
            return nextOfList(into);
        }
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new UnreadableInputException("the body must be a JSON object: an example, or {\"events\": [...]}");
        }
        String key = json.nextName();
        if (EVENTS.equals(key)) {
            if (json.nextToken() != JsonToken.START_ARRAY) {
                throw new UnreadableInputException(new InvalidInputException(EVENTS, "must be a list"));
            }
            shape = Shape.WRAPPED_LIST;
            return nextOfList(into);
        }
        shape = Shape.FINISHED;
        row = 1;
        read(key, into);
        requireEnd();
        return true;
    }

    private boolean nextOfList(Example into) throws IOException {
        // After an invalid event the parser is still inside it, so the rest of that event is skipped first.
        while (json.streamReadContext().getNestingDepth() > (shape == Shape.LIST ? 1 : 2)) {
            json.nextToken();
        }
        if (json.nextToken() != JsonToken.END_ARRAY) {
            row++;
            Json.require(json, JsonToken.START_OBJECT, null, "an example must be a JSON object");
            read(json.nextName(), into);
            return true;
        }
        if (shape == Shape.WRAPPED_LIST && json.nextToken() != JsonToken.END_OBJECT) {
            throw new UnreadableInputException(
                    new InvalidInputException(json.currentName(), "cannot stand beside 'events'"));
        }
        shape = Shape.FINISHED;
        requireEnd();
        return false;
    }

    private void read(@Nullable String firstKey, Example into) throws UnreadableInputException {
        if (flat) {
            rows.readFlat(json, firstKey, body, 0, into);
        } else {
            rows.readEvent(json, firstKey, into);
        }
    }

    @Override
    public List<String> warnings() {
        return rows.warnings();
    }

    private void requireEnd() throws UnreadableInputException {
        try {
            Json.requireEnd(json);
        } catch (InvalidInputException e) {
            throw new UnreadableInputException(e);
        }
    }

    @Override
    public InvalidInputException locate(InvalidInputException fault) {
        return row == 0 ? fault : fault.at("event", row);
    }
}
