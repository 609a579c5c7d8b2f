package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.Format;
import dev.regretless.format.JsonEvents;
import dev.regretless.format.ReadOptions;
import dev.regretless.format.RequestLimits;
import dev.regretless.format.RowKind;
import dev.regretless.format.RowReader;
import dev.regretless.format.ValidatingRowReader;
import dev.regretless.predict.ModelSettings;
import dev.regretless.settings.Options;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;

/**
 * How a request says that its rows are to be read: its content type and its query string.
 *
 * @param mediaType without parameters
 */
record RowQuery(String mediaType, Map<String, String> parameters) {
    private static final List<String> KEYS = List.of("skipInvalid", "label", "id", "weight", "ignore", "header");

    /** The last two are what curl and browsers send when they are told nothing. */
    private static final Set<String> JSON =
            Set.of("", "application/json", "application/x-www-form-urlencoded", "text/plain");

    private static final String ANY_FILE = "application/octet-stream";

    /** The query is not left to the container, which would eat a body that is marked as a form. */
    static RowQuery of(HttpServletRequest request) {
        String type = requireNonNullElse(request.getContentType(), "");
        int semicolon = type.indexOf(';');
        type = (semicolon < 0 ? type : type.substring(0, semicolon)).strip().toLowerCase(Locale.ROOT);
        if (!JSON.contains(type)
                && !type.equals(ANY_FILE)
                && Format.ofMediaType(type).isEmpty()) {
            String known = Stream.of(Format.values()).map(Format::mediaType).collect(Collectors.joining(", "));
            throw new HttpFault(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "the Content-Type must be application/json or one of " + known);
        }
        String query = request.getQueryString();
        return new RowQuery(type, query == null ? Map.of() : parameters(query));
    }

    private static Map<String, String> parameters(String query) {
        var parameters = new HashMap<String, String>();
        Pattern.compile("&")
                .splitAsStream(query)
                .filter(pair -> !pair.isEmpty())
                .forEach(pair -> {
                    String[] parts = pair.split("=", 2);
                    if (!KEYS.contains(parts[0])) {
                        throw new InvalidInputException(parts[0], Options.unknownKey(parts[0], KEYS));
                    }
                    try {
                        parameters.merge(
                                parts[0],
                                parts.length == 1 ? "true" : URLDecoder.decode(parts[1], UTF_8),
                                (a, b) -> a + "," + b);
                    } catch (IllegalArgumentException e) {
                        throw new InvalidInputException(parts[0], "has a bad percent escape");
                    }
                });
        return parameters;
    }

    boolean isJson() {
        return JSON.contains(mediaType);
    }

    List<String> ignored() {
        String names = parameters.get("ignore");
        return names == null ? List.of() : List.of(names.split(",", -1));
    }

    ValidatingRowReader rowReader(
            byte[] body, FeatureHasher hasher, RowKind kind, ModelSettings settings, RequestLimits limits)
            throws IOException {
        boolean skipInvalid = flag("skipInvalid", false);
        if (skipInvalid && kind == RowKind.QUERY) {
            throw new InvalidInputException("skipInvalid", "is for writes; predictions are answered row for row");
        }
        return new ValidatingRowReader(
                reader(body, hasher, kind),
                hasher,
                kind == RowKind.CLICK ? none -> {} : settings::check,
                skipInvalid ? limits.events() : 0);
    }

    private RowReader reader(byte[] body, FeatureHasher hasher, RowKind kind) throws IOException {
        if (isJson()) {
            return new JsonEvents(body, hasher, kind);
        }
        var text = new ByteArrayInputStream(body);
        Format format = mediaType.equals(ANY_FILE)
                ? Format.of("", text)
                : Format.ofMediaType(mediaType).orElseThrow();
        if ((kind == RowKind.IMPRESSION || kind == RowKind.CLICK) && format != Format.JSONL) {
            throw new HttpFault(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "impressions and clicks are application/json or application/x-ndjson");
        }
        var options = new ReadOptions(
                kind, parameters.get("label"), parameters.get("id"), parameters.get("weight"), flag("header", true));

        if (format == Format.CSV && options.header() && isOneLine(body)) {
            throw new InvalidInputException(
                    "the table is one line, with no rows; curl -d drops line breaks, and --data-binary keeps them");
        }
        return format.reader(text, hasher, options);
    }

    private static boolean isOneLine(byte[] body) {
        return body.length > 0 && IntStream.range(0, body.length).noneMatch(at -> body[at] == '\n' || body[at] == '\r');
    }

    private boolean flag(String key, boolean fallback) {
        String value = parameters.getOrDefault(key, Boolean.toString(fallback));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new InvalidInputException(key, "must be true or false");
        }
        return Boolean.parseBoolean(value);
    }
}
