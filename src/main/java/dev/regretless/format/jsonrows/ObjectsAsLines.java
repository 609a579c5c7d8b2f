package dev.regretless.format.jsonrows;

import dev.regretless.format.text.BlockInput;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.format.text.UnreadableInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts each object of a JSON list, or of indented JSON, on a line of its own. It changes only white space and what is
 * between the objects, so that numbers keep their spelling and a file of any size needs no memory.
 */
final class ObjectsAsLines extends BlockInput {
    private static final int HEAD_BYTES = 1 << 12;

    /** A list, bare or as the events of a request, or else a first line that the next one goes on with. */
    private static final Pattern START =
            Pattern.compile("\\s*(?:(\\[)|(\\{\\s*\"events\"\\s*:\\s*\\[(?=(?s:.*)\"features\"))"
                    + "|(?=\\{(.*[,{\\[])?\\h*\\R[\\s\"}]))");

    private final InputStream in;

    /** The depth of the rows' own braces, and that of the text so far. */
    private final int rowDepth;

    private int depth;
    private boolean inString;
    private boolean escaped;

    /** Whether a list, or an object that is in none, has just ended. */
    private boolean endsRow;

    private ObjectsAsLines(InputStream in, int rowDepth) {
        this.in = in;
        this.rowDepth = rowDepth;
    }

    /** Returns JSON Lines as they are. The stream must support {@code mark}. */
    static InputStream of(InputStream text) throws IOException {
        Matcher start = START.matcher(Text.peek(text, HEAD_BYTES));
        return start.lookingAt()
                ? new ObjectsAsLines(text, start.group(1) != null ? 1 : start.group(2) != null ? 2 : 0)
                : text;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        if (count < 0 && depth != 0) {
            throw new UnreadableInputException("the JSON is cut short: a list or an object is not closed");
        }
        for (int at = offset; at < offset + count; at++) {
            into[at] = mapped(into[at]);
        }
        return count;
    }

    private byte mapped(byte next) throws UnreadableInputException {
        boolean wraps = depth < rowDepth;
        if (inString) {
            inString = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if (next == '"' && wraps && endsRow) {
            throw new UnreadableInputException("nothing may stand beside 'events' or after a list");
        } else if (next == '"') {
            inString = true;
        } else if (next == '{' || next == '[') {
            endsRow &= !wraps;
            depth++;
        } else if (next == '}' || next == ']') {
            depth--;
            if (depth < rowDepth) {
                endsRow = depth > 0 || rowDepth == 1;
                return (byte) (wraps ? ' ' : '\n');
            }
            endsRow = rowDepth == 0 && depth == 0;
            return next;
        } else if (depth == rowDepth && (next == ',' || (endsRow && TextBuffer.isBreak(next)))) {
            endsRow = false;
            return '\n';
        }
        return wraps || TextBuffer.isBreak(next) ? (byte) ' ' : next;
    }
}
