package dev.regretless.format.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.format.text.Bytes;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.IOException;
import java.io.InputStream;

/** A format with one example a line, read straight from its bytes. Blank lines are skipped. */
public abstract class LineReader implements FileRows {
    private static final int MARK_BYTES = 3;

    /** The current line is from {@code start} to {@code end}. A carriage return or line feed follows it. */
    public byte[] text;

    public int start;
    public int end;

    private final TextBuffer buffer;
    private final Decimal decimal = new Decimal();

    private boolean ascii;
    private long line;

    public LineReader(InputStream in) {
        buffer = new TextBuffer(in);
        text = buffer.bytes;
    }

    /** Goes on with another text, and keeps its buffer. */
    public final void restart(InputStream in) {
        buffer.restart(in);
        line = 0;
    }

    /** Reads the current line. Returns false if it holds no example. */
    protected abstract boolean parse(Example into) throws UnreadableInputException;

    @Override
    public final boolean next(Example into) throws IOException {
        while (nextLine()) {
            if (!ascii && !TextBuffer.isUtf8(text, start, end)) {
                throw new UnreadableInputException(locate(new InvalidInputException(Text.NOT_UTF_8)));
            }
            // Files that have been joined keep their byte-order marks.
            start += !ascii && string(start, Math.min(end, start + MARK_BYTES)).equals("\uFEFF") ? MARK_BYTES : 0;
            if (skipSpace(start) < end && parse(into)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final InvalidInputException locate(InvalidInputException fault) {
        return fault.at("line", line);
    }

    @Override
    public String source(Example row) {
        return string(start, end);
    }

    @Override
    public final long rowsRead() {
        return line;
    }

    @Override
    public boolean isTable() {
        return false;
    }

    /** Whether the current line is sure to be ASCII. */
    protected final boolean isAscii() {
        return ascii;
    }

    protected final String string(int from, int to) {
        return new String(text, from, to - from, UTF_8);
    }

    protected final int skipSpace(int from) {
        int at = from;
        while (at < end && isSpace(text[at])) {
            at++;
        }
        return at;
    }

    /** The first place from {@code from} to {@code to} that holds the byte, or else {@code to}. */
    protected final int indexOf(char wanted, int from, int to) {
        int at = from;
        while (at < to && text[at] != wanted) {
            at++;
        }
        return at;
    }

    /** The number that the bytes spell, or NaN. */
    protected final double number(int from, int to) {
        return decimal.parse(text, from, to, Decimal.Syntax.LENIENT) ? decimal.value() : Double.NaN;
    }

    /** A fault in the word from {@code from} to {@code to}. */
    protected final InvalidInputException invalid(String field, int from, int to, String reason) {
        return new InvalidInputException(field, word(from, to) + " " + reason);
    }

    /** A word and its column, for a message. */
    protected final String word(int from, int to) {
        return UserText.quote(string(from, to)) + " at column "
                + (string(start, from).length() + 1);
    }

    public static boolean isSpace(byte b) {
        return b == ' ' || b == '\t';
    }

    private boolean nextLine() throws IOException {
        if (line > 0) {
            buffer.passRow(end - buffer.start);
        }
        ascii = true;
        int length = 0;
        do {
            length = lineEnd(buffer.start + length) - buffer.start;
            if (length >= TextBuffer.MAX_ROW_BYTES) {
                var fault = new InvalidInputException(
                        "it is longer than the limit, " + TextBuffer.MAX_ROW_BYTES + " bytes");
                throw new UnreadableInputException(fault.at("line", line + 1));
            }
        } while (length == buffer.available() && buffer.ensure(length + 1));
        text = buffer.bytes;
        start = buffer.start;
        end = start + length;
        if (buffer.available() == 0) {
            return false;
        }
        line++;
        return true;
    }

    /** It may clear {@code ascii} for the start of the next line, which only costs a needless check. */
    private int lineEnd(int from) {
        byte[] bytes = buffer.bytes;
        long bits = 0;
        int at = from;
        while (true) {
            long low = Bytes.eight(bytes, at);
            long high = Bytes.eight(bytes, at + Long.BYTES);
            long lowControls = Bytes.below(low, '\r' + 1);
            long highControls = Bytes.below(high, '\r' + 1);
            bits |= low | high;
            if ((lowControls | highControls) == 0) {
                at += 2 * Long.BYTES;
                continue;
            }
            at += lowControls != 0 ? Bytes.first(lowControls) : Long.BYTES + Bytes.first(highControls);
            if (TextBuffer.isBreak(bytes[at])) {
                ascii &= (bits & Bytes.TOP_BITS) == 0;
                return at;
            }
            at++;
        }
    }
}
