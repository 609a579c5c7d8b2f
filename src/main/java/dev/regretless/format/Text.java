package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** Opens input as UTF-8 text, gzipped or not. */
public final class Text {
    static final String NOT_UTF_8 = "the input is not UTF-8 text; save it as UTF-8";

    private static final int BUFFER_BYTES = 1 << 13;
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private Text() {}

    /** The text's bytes, with no byte-order mark, in a stream that supports {@code mark}. */
    public static InputStream open(InputStream raw) throws IOException {
        InputStream in = raw.markSupported() ? raw : new BufferedInputStream(raw, BUFFER_BYTES);
        if (startsWith(in, GZIP_MAGIC)) {
            in = new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES), BUFFER_BYTES);
        }
        if (startsWith(in, BYTE_ORDER_MARK)) {
            in.skipNBytes(BYTE_ORDER_MARK.length);
        }
        return in;
    }

    /** Whether {@link #open} would give these bytes as they are. */
    public static boolean isPlain(byte[] bytes) {
        return bytes.length == 0 || (bytes[0] != GZIP_MAGIC[0] && bytes[0] != BYTE_ORDER_MARK[0]);
    }

    /** The start of the text, for a look at its shape. It will be read again. */
    static String peek(InputStream text, int bytes) throws IOException {
        return new String(head(text, bytes), UTF_8);
    }

    private static boolean startsWith(InputStream in, byte[] prefix) throws IOException {
        return Arrays.equals(head(in, prefix.length), prefix);
    }

    private static byte[] head(InputStream in, int bytes) throws IOException {
        in.mark(bytes);
        byte[] head = in.readNBytes(bytes);
        in.reset();
        return head;
    }
}
