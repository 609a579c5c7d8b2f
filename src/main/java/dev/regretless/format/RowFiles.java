package dev.regretless.format;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.jsonrows.JsonLines;
import dev.regretless.format.parquet.ParquetBytes;
import dev.regretless.format.parquet.ParquetRows;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.sparse.LibsvmLines;
import dev.regretless.format.sparse.VwLines;
import dev.regretless.format.table.CsvRows;
import dev.regretless.format.text.BinaryFiles;
import dev.regretless.format.text.Compression;
import dev.regretless.format.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.parquet.io.LocalInputFile;
import org.jspecify.annotations.Nullable;

/** Opens a file of rows: unpacks it, finds its format, and chooses its reader. */
public final class RowFiles {
    private static final Pattern LOOKS_LIKE_VW =
            Pattern.compile("([-+.\\d\\seE]*\\s)?('\\S*\\s*)?\\|.*|[-+.\\d]+\\s[^|,;\\t]*\\|.*");
    private static final Pattern LOOKS_LIKE_LIBSVM = Pattern.compile(
            "(?!.*\\t0\\d:)([-+.\\d]+\\s+)?(qid|\\d+):[-+.\\d][^\\s,;|]*(\\s+[^\\s:]*:\\S*)*+(\\s*#.*| \\S*)?");
    private static final Pattern LOOKS_LIKE_PARQUET = Pattern.compile("PAR1[\\x00-\\x08\\x0e-\\x1f]");

    private RowFiles() {}

    /** A file that is ready to be read in its format. */
    public record Opened(Format format, InputStream bytes) {}

    /**
     * Unpacks and decodes a file, and finds its format. Parquet is known by its first bytes, whatever else is said.
     *
     * @param declared the format, unless the name or the first line is to tell it
     */
    public static Opened open(String fileName, InputStream raw, @Nullable Format declared, Charset charset)
            throws IOException {
        Compression.Unpacked unpacked = Compression.unpack(raw);
        if (LOOKS_LIKE_PARQUET
                .matcher(Text.peek(unpacked.bytes(), Compression.HEAD_BYTES))
                .lookingAt()) {
            return new Opened(Format.PARQUET, unpacked.bytes());
        }
        BinaryFiles.refuse(unpacked.bytes(), charset);
        InputStream text = Text.decode(unpacked.bytes(), charset);
        return new Opened(
                declared == null ? of(unpacked.name().isEmpty() ? fileName : unpacked.name(), text) : declared, text);
    }

    /** The format that a file's name gives, or failing that its first line.  */
    private static Format of(String fileName, InputStream text) throws IOException {
        Optional<Format> named = Format.ofFileName(fileName);
        if (named.isPresent()) {
            return named.get();
        }
        String line = Text.peek(text, 1000)
                .lines()
                .map(String::strip)
                .filter(first -> !first.isEmpty() && !first.startsWith("#"))
                .findFirst()
                .orElse("");
        if (line.matches("\\{.*|\\[\\s*([{\\]].*)?")) {
            return Format.JSONL;
        }
        return LOOKS_LIKE_VW.matcher(line).matches()
                ? Format.VW
                : LOOKS_LIKE_LIBSVM.matcher(line).matches() ? Format.LIBSVM : Format.CSV;
    }

    /** A reader of a Parquet file, which holds one group of its rows in memory at a time. */
    public static FileRows parquetReader(Path file, FeatureHasher hasher, ReadOptions options) throws IOException {
        return new ParquetRows(new LocalInputFile(file), hasher, options);
    }

    /** The same for one that is open. */
    public static FileRows parquetReader(SeekableByteChannel file, FeatureHasher hasher, ReadOptions options)
            throws IOException {
        return new ParquetRows(new ParquetBytes(file), hasher, options);
    }

    /** A reader of {@code text}, which is from {@link #open}. */
    public static FileRows reader(Format format, InputStream text, FeatureHasher hasher, ReadOptions options)
            throws IOException {
        return switch (format) {
            case CSV -> new CsvRows(text, hasher, options);
            case JSONL -> new JsonLines(text, hasher, options);
            case VW -> new VwLines(text, hasher);
            case LIBSVM -> new LibsvmLines(text, hasher, options.kind());
            case PARQUET ->
                new ParquetRows(
                        new ParquetBytes(new SeekableInMemoryByteChannel(text.readAllBytes())), hasher, options);
        };
    }
}
