package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonValues;
import dev.regretless.format.row.Labels;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.input.InvalidInputException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** One row of a table, as UTF-8. It is filled again for each row, so a cell needs no string. */
public final class Cells {
    /** An upper bound for a row that is within the input limits. */
    private static final int MAX_CELLS = 1 << 16;

    /** Spare bytes after the last cell, since the hasher reads whole words. */
    private static final int SLACK = 2 * Long.BYTES;

    private byte[] bytes = new byte[1024];
    private int[] starts = new int[64];
    private int[] ends = new int[64];

    /** The cells that hold a JSON list or object. */
    private final BitSet json = new BitSet();

    private int count;
    private int length;

    public int count() {
        return count;
    }

    String get(int cell) {
        return new String(bytes, starts[cell], ends[cell] - starts[cell], UTF_8);
    }

    /** Whether a cell of the column with this name means a click. */
    boolean label(int cell, String column) {
        return Labels.parse(column, bytes, starts[cell], ends[cell]);
    }

    List<String> all() {
        return IntStream.range(0, count).mapToObj(this::get).toList();
    }

    boolean has(int cell, byte[] text) {
        return Arrays.equals(bytes, starts[cell], ends[cell], text, 0, text.length);
    }

    boolean startsWithDigit(int cell) {
        return starts[cell] < ends[cell] && bytes[starts[cell]] >= '0' && bytes[starts[cell]] <= '9';
    }

    boolean isJson(int cell) {
        return json.get(cell);
    }

    public void clear() {
        count = 0;
        length = 0;
        json.clear();
    }

    public void add(String text, boolean isJson) {
        add(text.getBytes(UTF_8), isJson);
    }

    /** The same for a text in UTF-8. */
    public void add(byte[] text, boolean isJson) {
        add(text, 0, text.length, isJson);
    }

    public void add(byte[] text, int from, int to, boolean isJson) {
        if (length + to - from > TextBuffer.MAX_ROW_BYTES) {
            throw tooLarge();
        } else if (isJson) {
            json.set(count);
        }
        mark(length, length + to - from);
        fill(text, from, to - from);
    }

    /** Adds a cell by its place in the row's text, which {@link #fill} then gives. */
    void mark(int from, int to) {
        if (count == starts.length) {
            if (count == MAX_CELLS) {
                throw tooLarge();
            }
            starts = Arrays.copyOf(starts, 2 * count);
            ends = Arrays.copyOf(ends, 2 * count);
        }
        starts[count] = from;
        ends[count++] = to;
    }

    void fill(byte[] text, int from, int added) {
        if (length + added + SLACK > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length + added + SLACK);
        }
        System.arraycopy(text, from, bytes, length, added);
        length += added;
    }

    static InvalidInputException tooLarge() {
        return new InvalidInputException(
                "a row is past the limit, " + MAX_CELLS + " cells or " + TextBuffer.MAX_ROW_BYTES + " bytes");
    }

    /** Whether a byte within a quoted cell only says that the next one is plain text. */
    static boolean isEscape(byte[] text, int at, boolean backslashes) {
        return text[at] == '"' || (backslashes && text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\'));
    }

    void unescape(int cell, boolean backslashes) {
        int to = starts[cell];
        for (int at = to; at < ends[cell]; at++) {
            at += isEscape(bytes, at, backslashes) ? 1 : 0;
            bytes[to++] = bytes[at];
        }
        ends[cell] = to;
    }

    boolean isBlank() {
        for (int cell = 0; cell < count; cell++) {
            if (starts[cell] < ends[cell]
                    && (bytes[starts[cell]] > ' ' || !get(cell).isBlank())) {
                return false;
            }
        }
        return true;
    }

    /** Turns a cell's commas into points, if all of it matches. */
    void pointCommas(int cell, Pattern number) {
        boolean matched = false;
        for (int at = starts[cell]; at < ends[cell]; at++) {
            if (bytes[at] == ',') {
                if (!matched && !number.matcher(get(cell)).matches()) {
                    return;
                }
                matched = true;
                bytes[at] = '.';
            }
        }
    }

    /** Takes the points out of a cell, if all of it matches. */
    void dropPoints(int cell, Pattern number) {
        if (mayHaveThousands(cell) && number.matcher(get(cell)).matches()) {
            byte[] plain = get(cell).replace(".", "").getBytes(UTF_8);
            System.arraycopy(plain, 0, bytes, starts[cell], plain.length);
            ends[cell] = starts[cell] + plain.length;
        }
    }

    /** Whether a cell has a point where the first of its thousands would end. */
    boolean mayHaveThousands(int cell) {
        int last = Math.min(starts[cell] + "-100".length(), ends[cell] - ".000".length());
        for (int at = starts[cell] + 1; at <= last; at++) {
            if (bytes[at] == '.') {
                return true;
            }
        }
        return false;
    }

    void addTo(Features x, int cell, Field field, FeatureHasher hasher) {
        if (!json.get(cell)) {
            hasher.addValue(x, field, ValueListener.ALONE, bytes, starts[cell], ends[cell], Decimal.Syntax.STRICT);
            return;
        }
        try (JsonParser parser = Json.parser(bytes, starts[cell], ends[cell])) {
            parser.nextToken();
            JsonValues.readField(parser, hasher, field, x);
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }
}
