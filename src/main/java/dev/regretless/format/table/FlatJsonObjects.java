package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.input.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads JSON objects that are the rows of a table, one at a time. Each may have other columns. */
public final class FlatJsonObjects {
    private final FeatureHasher hasher;
    private final ReadOptions options;
    private final Cells cells = new Cells();
    private List<String> names = List.of();
    private @Nullable Columns columns;

    public FlatJsonObjects(FeatureHasher hasher, ReadOptions options) {
        this.hasher = hasher;
        this.options = options.withHeader();
    }

    /**
     * Takes an object's members as cells, and returns their names.
     *
     * @param taken is offered each member that is a single value, and returns true to keep it out of the cells
     */
    public List<String> split(byte[] text, int start, int end, BiPredicate<String, String> taken) {
        var found = new ArrayList<String>();
        cells.clear();
        try (JsonParser json = Json.tableParser(text, start, end)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "a row must be a JSON object");
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                boolean nested = json.nextToken().isStructStart();
                String cell = nested
                        ? nestedText(json, text, start)
                        : json.currentToken() == JsonToken.VALUE_NULL ? "" : json.getString();
                if (nested || !taken.test(key, cell)) {
                    found.add(key);
                    cells.add(cell, nested);
                }
            }
            if (json.nextToken() != null) {
                throw new InvalidInputException("there is more than one JSON value on the line");
            }
            return found;
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    private static String nestedText(JsonParser json, byte[] text, int start) {
        int from = (int) json.currentTokenLocation().getByteOffset();
        json.skipChildren();
        return new String(text, start + from, (int) json.currentTokenLocation().getByteOffset() + 1 - from, UTF_8);
    }

    /**
     * Returns the columns of the object that was split last.
     *
     * @param implied columns that it is given, empty, if it lacks them
     */
    public Columns columns(List<String> found, List<String> implied) {
        for (String name : implied) {
            if (!found.contains(name)) {
                found.add(name);
                cells.add("", false);
            }
        }
        if (columns == null || !found.equals(names)) {
            columns = new Columns(found, hasher, options, false);
            names = found;
        }
        return columns;
    }

    public Cells cells() {
        return cells;
    }
}
