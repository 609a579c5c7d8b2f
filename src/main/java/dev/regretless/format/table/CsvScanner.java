package dev.regretless.format.table;

import dev.regretless.format.text.Bytes;
import dev.regretless.format.text.TextBuffer;
import java.io.IOException;
import java.util.BitSet;

/**
 * Splits the row at the start of a buffer into cells, as RFC 4180 says. It works on bytes, a word at a time: a parser
 * of characters takes longer over a row than most learners do.
 */
final class CsvScanner {
    static final int MALFORMED = -1;

    /** What is allowed beyond the RFC. */
    enum Quoting {
        /** Nothing, so a quote after a space is plain text. */
        STRICT,
        /** Spaces around a quoted cell. */
        PADDED,
        /** Those, and quotes and backslashes that are escaped with a backslash, as Spark writes them. */
        BACKSLASHES
    }

    /** Whether the last row had a quoted cell, one with a line break, and one with no end within the longest row. */
    boolean quoted;

    boolean manyLines;
    boolean unclosed;

    private final TextBuffer buffer;
    private final char separator;
    private final BitSet escaped = new BitSet();

    /** Where the last scan stopped. */
    private int reached;

    /** The bits of every byte that it passed, and of a few more. */
    private long bits;

    CsvScanner(TextBuffer buffer, char separator) {
        this.buffer = buffer;
        this.separator = separator;
    }

    /**
     * Returns the row's length without its line break, or {@link #MALFORMED}, as for one of {@code most} bytes or more.
     */
    int scan(Quoting quoting, int most, Cells into) throws IOException {
        boolean sound;
        int had;
        do {
            had = buffer.available();
            sound = split(quoting, into);
            reached -= buffer.start;
        } while (reached >= had && reached < most && readMore(had, most));
        if (reached >= most) {
            manyLines = true;
            unclosed = true;
            return MALFORMED;
        }
        into.fill(buffer.bytes, buffer.start, reached);
        for (int cell = escaped.nextSetBit(0); cell >= 0; cell = escaped.nextSetBit(cell + 1)) {
            into.unescape(cell, quoting == Quoting.BACKSLASHES);
        }
        return sound ? reached : MALFORMED;
    }

    /** Whether so many bytes from the last row's start are sure to be ASCII. */
    boolean isAscii(int length) {
        return length <= reached && (bits & Bytes.TOP_BITS) == 0;
    }

    /** The row is then scanned again from its start, so doubling keeps the work linear. */
    private boolean readMore(int had, int most) throws IOException {
        buffer.ensure(Math.min(2 * had + 1, most));
        return buffer.available() > had;
    }

    private boolean split(Quoting quoting, Cells into) {
        quoted = false;
        manyLines = false;
        unclosed = false;
        bits = 0;
        escaped.clear();
        into.clear();
        byte[] text = buffer.bytes;
        int start = buffer.start;
        for (int from = start; ; from = reached + 1) {
            int first = text[from] <= ' ' && quoting != Quoting.STRICT ? skipBlanks(text, from) : from;
            if (text[first] != '"') {
                reached = cellEnd(text, from);
                into.mark(from - start, reached - start);
            } else if (!splitQuoted(text, first + 1, quoting, into)) {
                return false;
            }
            if (text[reached] != separator) {
                return true;
            }
        }
    }

    private int cellEnd(byte[] text, int from) {
        int at = from;
        while (true) {
            long low = Bytes.eight(text, at);
            long high = Bytes.eight(text, at + Long.BYTES);
            bits |= low | high;
            int inLow = Bytes.first(stops(low, separator));
            int length = inLow + (Bytes.first(stops(high, separator)) & -(inLow >>> 3));
            at += length;
            if (endsCell(text[at])) {
                return at;
            }
            at += length == 2 * Long.BYTES ? 0 : 1;
        }
    }

    private static long stops(long eight, char wanted) {
        return Bytes.equal(eight, wanted) | Bytes.below(eight, '\r' + 1);
    }

    private boolean splitQuoted(byte[] text, int from, Quoting quoting, Cells into) {
        quoted = true;
        int at = nextSpecial(text, from);
        while (at < buffer.filled && (text[at] != '"' || text[at + 1] == '"')) {
            manyLines |= TextBuffer.isBreak(text[at]);
            if (Cells.isEscape(text, at, quoting == Quoting.BACKSLASHES)) {
                escaped.set(into.count());
                at++;
            }
            at = nextSpecial(text, at + 1);
        }
        into.mark(from - buffer.start, at - buffer.start);
        unclosed = at == buffer.filled;
        manyLines |= unclosed;
        reached = unclosed ? at : quoting == Quoting.STRICT ? at + 1 : skipBlanks(text, at + 1);
        return !unclosed && endsCell(text[reached]);
    }

    /** Finds the next quote, backslash or control character. */
    private int nextSpecial(byte[] text, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long eight = Bytes.eight(text, at);
            long stops = stops(eight, '"') | Bytes.equal(eight, '\\');
            bits |= eight;
            if (stops != 0) {
                return at + Bytes.first(stops);
            }
        }
    }

    private int skipBlanks(byte[] text, int from) {
        int at = from;
        while (!endsCell(text[at]) && text[at] >= 0 && text[at] <= ' ') {
            at++;
        }
        return at;
    }

    private boolean endsCell(byte b) {
        return b == separator || TextBuffer.isBreak(b);
    }
}
