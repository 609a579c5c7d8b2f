package dev.regretless.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.io.input.ReaderInputStream;

/** Opens input as UTF-8 text. */
public final class Text {
    public static final String NOT_UTF_8 =
            "the input is not UTF-8 text. If you know its encoding, name it, as in --encoding windows-1252,"
                    + " or charset=windows-1252 in the Content-Type. Otherwise save it as UTF-8";

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private Text() {}

    /** The bytes, unpacked and with no byte-order mark, in a stream that supports {@code mark}. */
    public static InputStream open(InputStream raw) throws IOException {
        return withoutMark(Compression.unpack(raw).bytes());
    }

    /** Turns text in an encoding into UTF-8. */
    public static InputStream decode(InputStream text, Charset charset) throws IOException {
        if (charset.equals(UTF_8) || charset.equals(StandardCharsets.US_ASCII)) {
            return withoutMark(text);
        }
        InputStream utf8 = ReaderInputStream.builder()
                .setReader(new InputStreamReader(text, charset.newDecoder()))
                .setCharset(UTF_8)
                .get();
        return withoutMark(new BufferedInputStream(new ExplainedInput(
                utf8,
                failure -> failure instanceof CharacterCodingException
                        ? "the input is not " + charset.name() + " text"
                        : null)));
    }

    private static InputStream withoutMark(InputStream in) throws IOException {
        if (Arrays.equals(head(in, BYTE_ORDER_MARK.length), BYTE_ORDER_MARK)) {
            in.skipNBytes(BYTE_ORDER_MARK.length);
        }
        return in;
    }

    /** Whether {@link #open} would give these bytes as they are. */
    public static boolean isPlain(byte[] bytes) {
        return bytes.length == 0
                || bytes[0] == '{'
                || (bytes[0] != BYTE_ORDER_MARK[0] && Compression.of(bytes) == null);
    }

    /** The start of the text, for a look at its shape. It will be read again. */
    public static String peek(InputStream text, int bytes) throws IOException {
        return new String(head(text, bytes), UTF_8);
    }

    /** Likewise, enough of the start to hold the first line that is not blank, up to a length. */
    public static byte[] firstLine(InputStream text, int maxBytes) throws IOException {
        for (int bytes = 1 << 10; ; bytes *= 4) {
            byte[] head = head(text, bytes);
            if (head.length < bytes
                    || bytes >= maxBytes
                    || new String(head, UTF_8).stripLeading().lines().limit(2).count() > 1) {
                return head;
            }
        }
    }

    static byte[] head(InputStream in, int bytes) throws IOException {
        in.mark(bytes);
        byte[] head = in.readNBytes(bytes);
        in.reset();
        return head;
    }
}
