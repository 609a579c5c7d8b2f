package dev.regretless.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/** Names the files that are no click log, and says what to do with each. */
public final class BinaryFiles {
    static final String SPREADSHEET = "it is a spreadsheet or another office document; save the sheet as CSV";

    private static final int HEAD_BYTES = 512;
    private static final Pattern WIDE = Pattern.compile("(x-)?UTF-(16|32)");
    private static final String EXPORT = "; export its rows as Parquet or CSV";
    private static final String UNPACK = "; unpack it first";

    /** No text starts with these, or has one of the control characters that they ask for so near its start. */
    private static final List<Kind> KINDS = List.of(
            new Kind("\\xd0\\xcf\\x11\\xe0", SPREADSHEET),
            new Kind("%PDF-\\d", "it is a PDF; export the rows themselves as CSV"),
            new Kind("SQLite format 3\\x00", "it is an SQLite database" + EXPORT),
            new Kind("Obj\\x01", "it is an Avro file" + EXPORT),
            new Kind("ORC.{0,20}[\\x00-\\x08]", "it is an ORC file" + EXPORT),
            new Kind("ARROW1\\x00|FEA1\\x00", "it is an Arrow or Feather file" + EXPORT),
            new Kind("\\x80[\\x02-\\x05]", "it is a Python pickle" + EXPORT),
            new Kind("\\x93NUMPY", "it is a NumPy array" + EXPORT),
            new Kind("\\x89HDF", "it is an HDF5 file" + EXPORT),
            new Kind("PARE.{0,200}[\\x00-\\x08]", "it is encrypted Parquet; write it again without encryption"),
            new Kind("\\x89PNG|\\xff\\xd8\\xff|GIF8[79]a", "it is an image; export the rows themselves as CSV"),
            new Kind(".{257}ustar[\\x00 ]", "it is a tar archive" + UNPACK),
            new Kind("7z\\xbc\\xaf|Rar!\\x1a|\\x04\\x22M\\x18", "it is a 7z, RAR or LZ4 archive" + UNPACK),
            new Kind(
                    "\\x1f\\x8b|PK[\\x03\\x05][\\x04\\x06]|\\x28\\xb5\\x2f\\xfd|\\xfd7zXZ",
                    "it is an empty archive, or one within another" + UNPACK),
            new Kind("\\x52\\x47\\x53\\x54\\x00", "it is a Regretless snapshot, which goes to --load or PUT /state"));

    private record Kind(Pattern start, String advice) {
        Kind(String start, String advice) {
            this(Pattern.compile(start, Pattern.DOTALL), advice);
        }
    }

    private BinaryFiles() {}

    /** Refuses input whose start shows that it is not text in the encoding. It must support {@code mark}. */
    public static void refuse(InputStream in, Charset charset) throws IOException {
        byte[] bytes = Text.head(in, HEAD_BYTES);
        String head = new String(bytes, StandardCharsets.ISO_8859_1);
        boolean wide = WIDE.matcher(charset.name()).lookingAt() || head.matches("(?s)(\\xff\\xfe|\\xfe\\xff).*");
        for (Kind kind : KINDS) {
            if (kind.start.matcher(head).lookingAt()) {
                throw new UnreadableInputException(kind.advice);
            }
        }
        int controls = 0;
        for (byte b : bytes) {
            controls += b >= 0 && (b < '\t' || (b > '\r' && b < 0x1b)) ? 1 : 0;
        }
        if (!wide && controls > Math.max(2, head.length() / 25)) {
            throw new UnreadableInputException(
                    "it is a binary file of no known kind, or UTF-16 text. Give CSV, JSON Lines, Parquet,"
                            + " Vowpal Wabbit or LIBSVM");
        }
    }
}
