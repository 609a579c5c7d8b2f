package dev.regretless.format.jsonrows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.format.json.JsonValues;
import dev.regretless.format.row.Counts;
import dev.regretless.format.row.Dialect;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.RowMembers;
import dev.regretless.format.row.Values;
import dev.regretless.format.table.Columns;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/**
 * Reads JSON objects as rows. Each is an <em>event</em>, which has its fields in {@code features}, or is <em>flat</em>:
 * a row of a table, as pandas and Spark write them.
 */
public final class JsonRow {
    private final FeatureHasher hasher;
    private final ReadOptions options;
    private final RowKind kind;
    private final boolean isOneTable;
    private final RowMembers members;
    private final List<String> dotted;
    private final FlatMembers flat = new FlatMembers();
    private @Nullable Columns columns;

    /** In one table, the columns of the first row that are no fields. A later row that lacks one is given it, empty. */
    private List<String> implied = List.of();

    /** {@code isOneTable} is false where each flat object stands alone, as a topic's messages do. */
    public JsonRow(FeatureHasher hasher, ReadOptions options, boolean isOneTable) {
        this.hasher = hasher;
        this.options = options.written(
                new Dialect(true, null, requireNonNullElse(options.dialect().decimal(), '.')));
        this.kind = options.kind();
        this.isOneTable = isOneTable;
        this.members = new RowMembers(hasher, this.options.dialect());
        this.dotted = options.columns().isEmpty() ? List.of() : options.dottedColumns();
    }

    /** Whether the first row of a document, or a line, is flat. Outside topics, impressions and clicks never are. */
    boolean isFlat(byte[] text, int from, int to, boolean isDocument) {
        return kind != RowKind.IMPRESSION
                && kind != RowKind.CLICK
                && JsonOutline.isFlat(text, from, to, kind, isDocument);
    }

    /** Reads the rest of an event whose first key has been read. */
    void readEvent(JsonParser json, @Nullable String firstKey, Example into) {
        boolean hasFeatures = kind == RowKind.CLICK;
        members.begin();
        for (String key = firstKey; key != null; key = json.nextName()) {
            json.nextToken();
            if (!kind.keys().contains(key) && !kind.takesChoice(key)) {
                readForeign(json, key, into);
            } else if (key.equals("features") && !JsonValues.isAbsent(json)) {
                JsonValues.readFeatures(json, hasher, into.features());
                hasFeatures = true;
            } else if (!JsonValues.isAbsent(json)) {
                members.set(key, key, JsonValues.scalar(json, key), into);
            }
        }
        if (!hasFeatures) {
            throw new InvalidInputException("features", "is missing");
        } else if (kind == RowKind.EXAMPLE && !into.labelled() && !members.hasCounts()) {
            throw new InvalidInputException(Labels.FIELD, "is missing");
        }
        members.end(into);
        if (into.value() > 0 && into.labelled() && (!into.click() || into.hasCounts())) {
            throw new InvalidInputException(Values.FIELD, "goes with the label 1");
        } else if (into.weight() == 0) {
            throw new InvalidInputException("weight", "must be above 0");
        }
        requireId(into);
    }

    /** An event may have another member only if an option names it. */
    private void readForeign(JsonParser json, String key, Example into) {
        Collection<String> named = options.columns().values();
        if (named.stream().anyMatch(key::equalsIgnoreCase) || JsonValues.leadsTo(key, dotted)) {
            JsonValues.find(
                    json,
                    key,
                    named,
                    (path, text) -> options.columns().forEach((member, column) -> {
                        if (column.equalsIgnoreCase(path)
                                && !text.isEmpty()
                                && (kind.keys().contains(member) || kind.takesChoice(member))) {
                            members.set(member, path, text, into);
                        }
                    }));
        } else if (hasher.nested().hasDeclaredMembers(key)
                || (hasher.nested().isDeclared(key) && hasher.field(key).kind() == FieldKind.IGNORE)) {
            JsonValues.readField(json, hasher, new Field(key, Field.hashOf(key), FieldKind.IGNORE), into.features());
        } else {
            throw new InvalidInputException(
                    key,
                    key.equals(Counts.CLICKS) || key.equals(Counts.IMPRESSIONS)
                            ? "counts belong to examples, which go to /update; this feed takes single events"
                            : Options.unknownKey(key, kind.keys()));
        }
    }

    private void requireId(Example row) {
        if ((kind == RowKind.IMPRESSION || kind == RowKind.CLICK) && row.id() == 0) {
            throw new InvalidInputException(
                    options.columns().getOrDefault("id", "id"),
                    isOneTable ? "is missing" : "is missing; name the member that has the id with the option 'id'");
        }
    }

    /** Reads the rest of a flat object. The parser's text begins at {@code start}. */
    void readFlat(JsonParser json, @Nullable String firstKey, byte[] text, int start, Example into)
            throws UnreadableInputException {
        flat.read(json, firstKey, text, start, dotted);
        flat.end(implied);
        columns().read(flat.cells(), into);
        requireId(into);
    }

    private Columns columns() throws UnreadableInputException {
        if (columns == null || flat.isRenamed()) {
            boolean decides = isOneTable && columns == null;
            try {
                columns = new Columns(flat.names(), hasher, options, members);
            } catch (InvalidInputException e) {
                if (decides) {
                    throw new UnreadableInputException(e);
                }
                throw e;
            }
            flat.acceptNames();
            implied = decides ? columns.names(false) : implied;
        }
        return columns;
    }

    /** Returns the flat row that was read last as an event. */
    String asEvent(Example row) {
        return requireNonNull(columns).asJson(flat.cells(), row);
    }

    public List<String> warnings() {
        return members.warnings();
    }
}
