package dev.regretless.format.jsonrows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.json.JsonValues;
import dev.regretless.format.json.PlainMembers;
import dev.regretless.format.table.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/**
 * The members of a flat object, as named cells. An object nearly always has the names of the one before, so they are
 * compared where they lie, and no string is made. It is reused from row to row.
 */
final class FlatMembers implements PlainMembers {
    private final Cells cells = new Cells();

    /** The names of this object's cells so far, and then the rest of those of the one before. */
    private final List<Name> names = new ArrayList<>();

    private boolean renamed = true;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Name(String text, byte[] bytes) {}

    /**
     * Reads the rest of an object whose first key has been read. A nested value is one cell, and those of its members
     * that have a {@code dotted} name are cells too. The parser's text begins at {@code start}.
     */
    void read(JsonParser json, @Nullable String firstKey, byte[] text, int start, List<String> dotted) {
        cells.clear();
        for (String key = firstKey; key != null; key = json.nextName()) {
            if (json.nextToken().isStructStart()) {
                int from = start + (int) json.currentTokenLocation().getByteOffset();
                JsonValues.find(json, key, dotted, this::add);
                name(key);
                cells.add(text, from, start + (int) json.currentTokenLocation().getByteOffset() + 1, true);
            } else {
                add(key, JsonValues.cell(json));
            }
            takeFrom(json);
        }
    }

    @Override
    public void take(byte[] json, int nameFrom, int nameTo, int valueFrom, int valueTo, boolean isNumber) {
        byte[] before = cells.count() < names.size() ? names.get(cells.count()).bytes : null;
        if (before == null || !Arrays.equals(before, 0, before.length, json, nameFrom, nameTo)) {
            name(new String(json, nameFrom, nameTo - nameFrom, UTF_8));
        }
        cells.add(json, valueFrom, valueTo, false);
    }

    private void add(String name, String value) {
        name(name);
        cells.add(value, false);
    }

    /** Names the next cell. */
    private void name(String name) {
        if (cells.count() == names.size() || !names.get(cells.count()).text.equals(name)) {
            dropOlderNames();
            names.add(new Name(name, name.getBytes(UTF_8)));
            renamed = true;
        }
    }

    private void dropOlderNames() {
        renamed |= cells.count() < names.size();
        names.subList(cells.count(), names.size()).clear();
    }

    /** Ends the object, with an empty cell for each implied name that it lacks. */
    void end(List<String> implied) {
        for (String name : implied) {
            if (!has(name)) {
                add(name, "");
            }
        }
        dropOlderNames();
    }

    private boolean has(String name) {
        for (int cell = 0; cell < cells.count(); cell++) {
            if (names.get(cell).text.equals(name)) {
                return true;
            }
        }
        return false;
    }

    Cells cells() {
        return cells;
    }

    /** Whether the names may differ from those that were last {@linkplain #acceptNames accepted}. */
    boolean isRenamed() {
        return renamed;
    }

    List<String> names() {
        return names.stream().map(Name::text).toList();
    }

    void acceptNames() {
        renamed = false;
    }
}
