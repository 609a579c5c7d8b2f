package dev.regretless.format.jsonrows;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A file of JSON rows. Each line has a parser of its own, so a broken one spoils no other. */
public final class JsonLines extends LineReader {
    private final JsonRow rows;

    /** The first row decides. */
    private @Nullable Boolean flat;

    public JsonLines(InputStream text, FeatureHasher hasher, ReadOptions options) throws IOException {
        super(ObjectsAsLines.of(text));
        this.rows = new JsonRow(hasher, options, true);
    }

    @Override
    protected boolean parse(Example into) throws UnreadableInputException {
        try (JsonParser json = Json.parser(text, start, end)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "a row must be a JSON object");
            flat = flat == null ? rows.isFlat(text, start, end, false) : flat;
            if (flat) {
                rows.readFlat(json, json.nextName(), text, start, into);
            } else {
                rows.readEvent(json, json.nextName(), into);
            }
            if (json.nextToken() != null) {
                throw new InvalidInputException("there is more than one JSON value on the line");
            }
            return true;
        } catch (JacksonException e) {
            throw Json.invalid(e);
        } catch (UnreadableInputException e) {
            throw new UnreadableInputException(locate(e.fault()));
        }
    }

    @Override
    public List<String> warnings() {
        return rows.warnings();
    }

    @Override
    public boolean isTable() {
        return Boolean.TRUE.equals(flat);
    }

    @Override
    public String source(Example row) {
        return isTable() ? rows.asEvent(row) : super.source(row);
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }
}
