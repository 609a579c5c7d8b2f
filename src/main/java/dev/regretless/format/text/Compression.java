package dev.regretless.format.text;

import dev.regretless.input.Options;
import dev.regretless.input.UserText;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.MemoryLimitException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/** The ways in which a file may be compressed, each known by its first bytes. */
public enum Compression {
    GZIP("1f8b"),
    ZIP("504b0304"),
    BZIP2("425a683.31415926"),
    XZ("fd377a585a00"),
    ZSTD("28b52ffd");

    /** Enough of a file's start to tell its compression. */
    public static final int HEAD_BYTES = 8;

    private static final int BUFFER_BYTES = 1 << 13;

    /** The strongest preset of xz needs 65 MiB to be unpacked. */
    private static final long MAX_WINDOW_BYTES = 66L << 20;

    private static final Pattern OFFICE_PART =
            Pattern.compile("\\[Content_Types].xml|mimetype|(_rels|docProps|xl|Index)/.*");
    private static final Pattern SYSTEM_FILE = Pattern.compile("(.*/)?(__MACOSX/.*|\\.[^/]*|_SUCCESS)|.*/");

    private static final List<Compression> ALL = List.of(values());

    private final Pattern magic;

    /** Each compression has its own. */
    private final byte firstByte;

    /**
     * A file's content.
     *
     * @param bytes they support {@code mark}
     * @param name the one that it has in a zip file, or else empty
     */
    public record Unpacked(InputStream bytes, String name) {}

    Compression(String hex) {
        magic = Pattern.compile(hex);
        firstByte = (byte) HexFormat.fromHexDigits(hex, 0, 2);
    }

    /** Returns the compression of a file that starts so, or null if it has none. */
    public static @Nullable Compression of(byte[] head) {
        for (Compression compression : ALL) {
            if (head.length > 0 && head[0] == compression.firstByte) {
                String hex = HexFormat.of().formatHex(head, 0, Math.min(HEAD_BYTES, head.length));
                return compression.magic.matcher(hex).lookingAt() ? compression : null;
            }
        }
        return null;
    }

    public static Unpacked unpack(InputStream raw) throws IOException {
        InputStream in = raw.markSupported() ? raw : new BufferedInputStream(raw, BUFFER_BYTES);
        Compression compression = of(Text.head(in, HEAD_BYTES));
        if (compression == null) {
            return new Unpacked(in, "");
        }
        try {
            Unpacked unpacked = compression.open(in);
            return new Unpacked(
                    new BufferedInputStream(new ExplainedInput(unpacked.bytes, compression::explain), BUFFER_BYTES),
                    unpacked.name);
        } catch (UnreadableInputException explained) {
            throw explained;
        } catch (IOException | IllegalArgumentException e) {
            throw new UnreadableInputException(compression.explain(e));
        }
    }

    /** Undoes the one Content-Encoding that is in common use and has no first bytes of its own. */
    public static InputStream inflated(InputStream raw) {
        return new ExplainedInput(
                new InflaterInputStream(raw),
                failure -> "its Content-Encoding is deflate, and it is no whole zlib stream");
    }

    /** The JDK reads gzip and zip, since it passes over padding after the one and checks the CRC of the other. */
    private Unpacked open(InputStream in) throws IOException {
        int windowKib = (int) (Math.min(MAX_WINDOW_BYTES, Runtime.getRuntime().maxMemory() / 3) >> 10);
        return switch (this) {
            case GZIP -> new Unpacked(new GZIPInputStream(in, BUFFER_BYTES), "");
            case ZIP -> onlyFile(new ZipInputStream(in, StandardCharsets.ISO_8859_1));
            default ->
                new Unpacked(
                        new CompressorStreamFactory(true, windowKib)
                                .createCompressorInputStream(Options.spelling(this), in),
                        "");
        };
    }

    private String explain(Exception failure) {
        if (failure instanceof MemoryLimitException) {
            return "it is xz with a dictionary that does not fit the heap; unpack it first";
        }
        return switch (this) {
            case GZIP -> "it is gzipped, and damaged or cut short";
            case ZIP ->
                "it is zipped, and damaged or cut short, or has a password or an unusual method; unpack it first";
            default -> "it is compressed with " + Options.spelling(this) + ", and damaged or cut short";
        };
    }

    private static Unpacked onlyFile(ZipInputStream zip) throws IOException {
        String name = nextFile(zip);
        if (name == null) {
            throw new UnreadableInputException("it is a zip file with no file in it, or is cut short");
        }
        // It is read in blocks only, through an ExplainedInput.
        InputStream only = new FilterInputStream(zip) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = zip.read(into, offset, length);
                String another = count < 0 ? nextFile(zip) : null;
                if (another != null) {
                    throw new UnreadableInputException("the zip file holds both " + UserText.quote(name) + " and "
                            + UserText.quote(another) + "; unpack it, and give the files themselves");
                }
                return count;
            }
        };
        return new Unpacked(only, name);
    }

    /** Moves to the next file that a user has put there, and returns its name, or null if there is none. */
    private static @Nullable String nextFile(ZipInputStream zip) throws IOException {
        long passed = 0;
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            if (OFFICE_PART.matcher(entry.getName()).matches()) {
                throw new UnreadableInputException(BinaryFiles.SPREADSHEET);
            } else if (!SYSTEM_FILE.matcher(entry.getName()).matches()) {
                return entry.getName();
            }
            passed += zip.skip(MAX_WINDOW_BYTES);
            if (passed >= MAX_WINDOW_BYTES) {
                throw new UnreadableInputException("the zip file has large hidden files; unpack it first");
            }
        }
        return null;
    }
}
