package dev.regretless.format;

import dev.regretless.feature.FeatureHasher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.io.LocalInputFile;
import org.jspecify.annotations.Nullable;

/** The formats that hold one example a row. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum Format {
    CSV("text/csv", List.of("text/tab-separated-values", "application/csv"), List.of("csv", "tsv", "tab", "psv")),
    JSONL("application/x-ndjson", List.of("application/jsonl", "application/ndjson"), List.of("jsonl", "ndjson")),
    VW("text/x-vw", List.of(), List.of("vw")),
    LIBSVM("text/x-libsvm", List.of(), List.of("libsvm", "svm", "libffm", "ffm")),
    PARQUET(
            "application/vnd.apache.parquet",
            List.of("application/x-parquet", "application/parquet"),
            List.of("parquet"));

    private static final Pattern LOOKS_LIKE_VW =
            Pattern.compile("([-+.\\d\\seE]*\\s)?('\\S*\\s*)?\\|.*|[-+.\\d]+\\s[^|,;\\t]*\\|.*");
    private static final Pattern LOOKS_LIKE_LIBSVM = Pattern.compile("[-+.\\d]+\\s+(qid|\\d+):[-+.\\d].*");

    private static final Pattern LOOKS_LIKE_PARQUET = Pattern.compile("PAR1[\\x00-\\x08\\x0e-\\x1f]");

    private final String mediaType;
    private final List<String> otherMediaTypes;
    private final List<String> extensions;

    Format(String mediaType, List<String> otherMediaTypes, List<String> extensions) {
        this.mediaType = mediaType;
        this.otherMediaTypes = otherMediaTypes;
        this.extensions = extensions;
    }

    public String mediaType() {
        return mediaType;
    }

    public static Optional<Format> ofMediaType(String type) {
        return Stream.of(values())
                .filter(format -> format.mediaType.equals(type) || format.otherMediaTypes.contains(type))
                .findFirst();
    }

    /** The format that a file's name gives, or failing that its first line.  */
    private static Format of(String fileName, InputStream text) throws IOException {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|bz2|xz|zstd?|zip)$", "");
        for (Format format : values()) {
            if (format.extensions.stream().anyMatch(extension -> name.endsWith("." + extension))) {
                return format;
            }
        }
        String line = Text.peek(text, 1000)
                .lines()
                .map(String::strip)
                .filter(first -> !first.isEmpty() && !first.startsWith("#"))
                .findFirst()
                .orElse("");
        if (line.matches("\\[\\s*(\\{.*)?")) {
            throw new UnreadableInputException(
                    "it is one JSON list; write one object a line, as pandas does with lines=True");
        } else if (line.startsWith("{")) {
            return JSONL;
        }
        return LOOKS_LIKE_VW.matcher(line).matches()
                ? VW
                : LOOKS_LIKE_LIBSVM.matcher(line).matches() ? LIBSVM : CSV;
    }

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
            return new Opened(PARQUET, unpacked.bytes());
        }
        BinaryFiles.refuse(unpacked.bytes(), charset);
        InputStream text = Text.decode(unpacked.bytes(), charset);
        return new Opened(
                declared == null ? of(unpacked.name().isEmpty() ? fileName : unpacked.name(), text) : declared, text);
    }

    /** A reader of a Parquet file, which holds one group of its rows in memory at a time. */
    public static FileRows parquetReader(Path file, FeatureHasher hasher, ReadOptions options) throws IOException {
        return new ParquetRows(new LocalInputFile(file), hasher, options);
    }

    /** A reader of {@code text}, which is from {@link #open}. */
    public FileRows reader(InputStream text, FeatureHasher hasher, ReadOptions options) throws IOException {
        return switch (this) {
            case CSV -> new CsvRows(text, hasher, options);
            case JSONL ->
                FlatJsonLines.isFlat(text, options.kind())
                        ? new FlatJsonLines(text, hasher, options)
                        : new JsonLines(text, hasher, options);
            case VW -> new VwLines(text, hasher);
            case LIBSVM -> new LibsvmLines(text, hasher);
            case PARQUET -> new ParquetRows(new ParquetBytes(text.readAllBytes()), hasher, options);
        };
    }
}
