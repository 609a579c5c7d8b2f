package dev.regretless.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Opens input as UTF-8 text. */
public final class Text {
    public static final String NOT_UTF_8 =
            "the input is not UTF-8 text. If you know its encoding, name it, as in --encoding windows-1252,"
                    + " or charset=windows-1252 in the Content-Type. Otherwise save it as UTF-8";

    private static final int BUFFER_BYTES = 1 << 10;

    private Text() {}

    /** Turns text into UTF-8, in a stream that supports {@code mark}. A byte-order mark overrules the encoding. */
    public static InputStream decode(InputStream bytes, Charset declared) throws IOException {
        BOMInputStream text = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : declared;
        if (charset.equals(UTF_8) || charset.equals(StandardCharsets.US_ASCII)) {
            return new BufferedInputStream(text, BUFFER_BYTES);
        }
        InputStream utf8 = ReaderInputStream.builder()
                .setReader(new InputStreamReader(text, charset.newDecoder()))
                .setCharset(UTF_8)
                .get();
        return new BufferedInputStream(new ExplainedInput(
                utf8,
                failure -> failure instanceof CharacterCodingException
                        ? "the input is not " + charset.name() + " text"
                        : null));
    }

    /** Whether these bytes are neither packed nor have a byte-order mark. */
    public static boolean isPlain(byte[] bytes) {
        return bytes.length == 0 || bytes[0] == '{' || (bytes[0] >= 0 && Compression.of(bytes) == null);
    }

    /** The start of the text, for a look at its shape. It will be read again. */
    public static String peek(InputStream text, int bytes) throws IOException {
        return new String(head(text, bytes), UTF_8);
    }

    static byte[] head(InputStream in, int bytes) throws IOException {
        in.mark(bytes);
        byte[] head = in.readNBytes(bytes);
        in.reset();
        return head;
    }
}
