package dev.regretless.format;

import dev.regretless.feature.FeatureHasher;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats that hold one example a row. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum Format {
    CSV("text/csv", List.of("text/tab-separated-values", "application/csv"), List.of("csv", "tsv", "tab", "psv")),
    JSONL("application/x-ndjson", List.of("application/jsonl", "application/ndjson"), List.of("jsonl", "ndjson")),
    VW("text/x-vw", List.of(), List.of("vw")),
    LIBSVM("text/x-libsvm", List.of(), List.of("libsvm", "svm", "libffm", "ffm"));

    private static final Pattern LOOKS_LIKE_VW =
            Pattern.compile("([-+.\\d\\seE]*\\s)?('\\S*\\s*)?\\|.*|[-+.\\d]+\\s[^|,;\\t]*\\|.*");
    private static final Pattern LOOKS_LIKE_LIBSVM = Pattern.compile("[-+.\\d]+\\s+(qid|\\d+):[-+.\\d].*");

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

    /** The format that a file's name gives, or failing that its first line. {@code text} is from {@link Text#open}. */
    public static Format of(String fileName, InputStream text) throws IOException {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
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
        if (line.startsWith("{")) {
            return JSONL;
        }
        return LOOKS_LIKE_VW.matcher(line).matches()
                ? VW
                : LOOKS_LIKE_LIBSVM.matcher(line).matches() ? LIBSVM : CSV;
    }

    /** A reader of {@code text}, which is from {@link Text#open}. */
    public FileRows reader(InputStream text, FeatureHasher hasher, ReadOptions options) throws IOException {
        return switch (this) {
            case CSV -> new CsvRows(text, hasher, options);
            case JSONL -> new JsonLines(text, hasher, options);
            case VW -> new VwLines(text, hasher);
            case LIBSVM -> new LibsvmLines(text, hasher);
        };
    }
}
