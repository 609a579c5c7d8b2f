package dev.regretless.format;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Field;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** JSON Lines whose objects are the rows of a table, as pandas and Spark write them. A line may leave columns out. */
final class FlatJsonLines extends LineReader {
    private static final int SAMPLE_BYTES = 1 << 20;

    private final FeatureHasher hasher;
    private final ReadOptions options;
    private final Cells cells = new Cells();
    private List<String> names = List.of();
    private @Nullable Columns columns;

    /** The columns of the first line that are no fields. Every later line is given them too. */
    private List<String> reserved = List.of();

    FlatJsonLines(InputStream text, FeatureHasher hasher, ReadOptions options) {
        super(text);
        this.hasher = hasher;
        this.options = options.withHeader();
    }

    /** Whether the first line has a member that no example has, and no object of features, however that is spelt. */
    static boolean isFlat(InputStream text, RowKind kind) throws IOException {
        if (kind == RowKind.IMPRESSION || kind == RowKind.CLICK) {
            return false;
        }
        byte[] start = Text.firstLine(text, SAMPLE_BYTES);
        boolean foreign = false;
        try (JsonParser json = Json.tableParser(start, 0, start.length)) {
            json.nextToken();
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                if (json.nextToken() == JsonToken.START_OBJECT
                        && Field.fold(key).matches("fe?a?t.*")) {
                    return false;
                }
                if (key.equals("candidates") && json.currentToken() == JsonToken.START_ARRAY && kind == RowKind.QUERY) {
                    return false;
                }
                foreign |= !kind.keys().contains(key);
                json.skipChildren();
            }
            return foreign;
        } catch (JacksonException | InvalidInputException reportedWhenItIsRead) {
            return foreign;
        }
    }

    @Override
    boolean parse(Example into) throws UnreadableInputException {
        List<String> found = readCells();
        for (String name : reserved) {
            if (!found.contains(name)) {
                found.add(name);
                cells.add("", false);
            }
        }
        if (columns == null) {
            try {
                columns = new Columns(found, hasher, options, false);
            } catch (InvalidInputException e) {
                throw new UnreadableInputException(locate(e));
            }
            reserved = columns.names(false);
        } else if (!found.equals(names)) {
            columns = new Columns(found, hasher, options, false);
        }
        names = found;
        columns.read(cells, into);
        return true;
    }

    private List<String> readCells() {
        var found = new ArrayList<String>();
        cells.clear();
        try (JsonParser json = Json.tableParser(text, start, end)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "a row must be a JSON object");
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                found.add(key);
                if (json.nextToken().isStructStart()) {
                    int from = (int) json.currentTokenLocation().getByteOffset();
                    json.skipChildren();
                    cells.add(
                            string(
                                    start + from,
                                    start + (int) json.currentTokenLocation().getByteOffset() + 1),
                            true);
                } else {
                    cells.add(json.currentToken() == JsonToken.VALUE_NULL ? "" : json.getString(), false);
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

    @Override
    public boolean isTable() {
        return true;
    }

    @Override
    public String source() {
        return requireNonNull(columns).asJson(cells);
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }
}
