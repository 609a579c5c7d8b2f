package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import java.util.Arrays;
import java.util.BitSet;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** One row of a table, as characters. The parser fills it again for each row, so a cell needs no string. */
final class Cells extends CsvCallbackHandler<Cells> {
    /** Upper bounds for a row that is within the input limits. They keep an oversized row from filling the heap. */
    private static final int MAX_CELLS = 1 << 16;

    private static final int MAX_CHARS = 1 << 24;

    private char[] chars = new char[1024];

    /** Cell c is from {@code bounds[c]} to {@code bounds[c + 1]}. */
    private int[] bounds = new int[65];

    /** The cells that hold a JSON list or object. */
    private final BitSet json = new BitSet();

    private int count;
    private boolean empty;
    private long line;

    int count() {
        return count;
    }

    /** The line on which the row starts. */
    long line() {
        return line;
    }

    String get(int cell) {
        return new String(chars, bounds[cell], bounds[cell + 1] - bounds[cell]);
    }

    boolean isJson(int cell) {
        return json.get(cell);
    }

    boolean isEmptyLine() {
        return empty;
    }

    /** Starts a row that does not come from the parser. */
    void clear() {
        beginRecord(0);
        json.clear();
    }

    void add(String text, boolean isJson) {
        json.set(count, isJson);
        try {
            addField(text.toCharArray(), 0, text.length(), false);
        } catch (CsvParseException e) {
            throw new InvalidInputException(String.valueOf(e.getMessage()));
        }
    }

    boolean isBlank() {
        for (int at = 0; at < bounds[count]; at++) {
            if (!Character.isWhitespace(chars[at])) {
                return false;
            }
        }
        return true;
    }

    /** Turns a cell's commas into points, if all of it matches. */
    void pointCommas(int cell, Pattern number) {
        boolean matched = false;
        for (int at = bounds[cell]; at < bounds[cell + 1]; at++) {
            if (chars[at] == ',') {
                if (!matched && !number.matcher(get(cell)).matches()) {
                    return;
                }
                matched = true;
                chars[at] = '.';
            }
        }
    }

    void addTo(Features x, int cell, Field field, FeatureHasher hasher) {
        if (!json.get(cell)) {
            hasher.addValue(x, field, chars, bounds[cell], bounds[cell + 1] - bounds[cell], Decimal.Syntax.STRICT);
            return;
        }
        byte[] text = get(cell).getBytes(UTF_8);
        try (JsonParser parser = Json.tableParser(text, 0, text.length)) {
            parser.nextToken();
            JsonExamples.readField(parser, hasher, field, x);
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = startingLine;
        count = 0;
        empty = false;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        int end = bounds[count] + length;
        if (end > chars.length || count + 1 == bounds.length) {
            grow(end);
        }
        System.arraycopy(buffer, offset, chars, bounds[count], length);
        bounds[++count] = end;
    }

    private void grow(int end) {
        if (end > MAX_CHARS || count >= MAX_CELLS) {
            throw new CsvParseException(
                    "a row is past the limit, " + MAX_CELLS + " cells or " + MAX_CHARS + " characters");
        }
        chars = end > chars.length ? Arrays.copyOf(chars, Math.min(MAX_CHARS, 2 * end)) : chars;
        bounds = count + 1 == bounds.length ? Arrays.copyOf(bounds, 2 * count + 1) : bounds;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
        throw new UnsupportedOperationException("comments are not switched on");
    }

    @Override
    protected void setEmpty() {
        empty = true;
    }

    @Override
    protected RecordType getRecordType() {
        return empty ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return count;
    }

    @Override
    protected Cells buildRecord() {
        return this;
    }
}
