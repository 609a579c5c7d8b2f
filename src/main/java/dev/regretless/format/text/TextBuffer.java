package dev.regretless.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/**
 * The part of a stream that is being read, from {@code start} to {@code filled}. A line feed follows it, and then some
 * spare bytes, so a search that reads whole words and stops at a line break needs no other check.
 */
public final class TextBuffer {
    /** The longest line or row. It keeps input with no line breaks from filling the heap. */
    public static final int MAX_ROW_BYTES = 1 << 24;

    private static final int SLACK = 2 * Long.BYTES + 1;

    /** The buffer is small for a request, and grows with a long stream, which then takes fewer reads. */
    private static final int FIRST_BYTES = 1 << 14;

    private static final int STEADY_BYTES = 1 << 17;

    public byte[] bytes = new byte[FIRST_BYTES + SLACK];
    public int start;
    public int filled;

    private InputStream in;
    private boolean ended;

    public TextBuffer(InputStream in) {
        this.in = in;
        bytes[0] = '\n';
    }

    /** Drops what is left, and reads another stream. */
    public void restart(InputStream next) {
        in = next;
        ended = false;
        start = 0;
        filled = 0;
        bytes[0] = '\n';
    }

    public int available() {
        return filled - start;
    }

    /** Reads until so many bytes are available, and returns false if the stream ends first. They may move. */
    public boolean ensure(int count) throws IOException {
        while (available() < count && !ended) {
            if (filled == bytes.length - SLACK) {
                makeRoom();
            }
            int read = in.read(bytes, filled, bytes.length - SLACK - filled);
            ended = read < 0;
            filled += Math.max(0, read);
            bytes[filled] = '\n';
        }
        return available() >= count;
    }

    private void makeRoom() {
        byte[] old = bytes;
        int room = old.length - SLACK;
        if (start < room / 2 || room < STEADY_BYTES) {
            bytes = new byte[Math.max(available() + FIRST_BYTES, Math.min(2 * room, MAX_ROW_BYTES)) + SLACK];
        }
        System.arraycopy(old, start, bytes, 0, available());
        filled -= start;
        start = 0;
    }

    /** Moves past a row of this length and the line break after it, if it has one. */
    public void passRow(int length) throws IOException {
        boolean pair = bytes[start + length] == '\r' && ensure(length + 2) && bytes[start + length + 1] == '\n';
        start = Math.min(filled, start + length + (pair ? 2 : 1));
    }

    public static boolean isBreak(int b) {
        return b == '\n' || b == '\r';
    }

    public static boolean isUtf8(byte[] text, int from, int to) {
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(text, from, to - from));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}
