package dev.regretless.format.row;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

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

    /** Returns the format that a file's name gives, if any. */
    public static Optional<Format> ofFileName(String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|bz2|xz|zstd?|zip)$", "");
        return Stream.of(values())
                .filter(format -> format.extensions.stream().anyMatch(extension -> name.endsWith("." + extension)))
                .findFirst();
    }
}
