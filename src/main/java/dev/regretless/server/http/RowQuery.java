package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.service.RowFormat;
import dev.regretless.service.RowOptions;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.util.UriComponentsBuilder;

/** Reads {@link RowOptions} from a request's content type and query string. */
public final class RowQuery {
    private static final List<String> KEYS = List.of(
            "skipInvalid",
            "label",
            "clicks",
            "impressions",
            "id",
            "weight",
            "ignore",
            "header",
            "warnings",
            "time",
            "noLabel",
            "separator",
            "decimal",
            "timeFormat");
    private static final List<String> FILE_KEYS =
            Stream.concat(KEYS.stream(), Stream.of("dryRun", "name")).toList();

    /** The media types that mean JSON. The last two are what curl and browsers send by default. */
    private static final Set<String> JSON =
            Set.of("", "application/json", "application/x-www-form-urlencoded", "text/plain");

    private static final Pattern UNTYPED = Pattern.compile("application/(octet-stream|(x-)?(g?zip|bzip2|xz|zstd))");
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([a-z0-9][\\w.:+-]*)");

    private RowQuery() {}

    /**
     * The query of a file of any size.
     *
     * @param name its name, whose ending may tell its format
     * @param reading the options that decide how its rows are read, as a text
     */
    public record FileQuery(RowOptions options, String name, boolean dryRun, String reading) {}

    public static RowOptions ofPrediction(HttpServletRequest request) {
        return read(request, false);
    }

    public static RowOptions ofWrite(HttpServletRequest request) {
        return read(request, true);
    }

    public static FileQuery ofFile(HttpServletRequest request) {
        String contentType = requireNonNullElse(request.getContentType(), "");
        var parameters = new TreeMap<>(parameters(requireNonNullElse(request.getQueryString(), ""), FILE_KEYS));
        RowFormat format = isFile(request) ? format(contentType) : RowFormat.DETECTED;
        RowOptions options = read(parameters, format, charset(contentType), true);
        boolean dryRun = flag(parameters, "dryRun", false);
        String name = parameters.getOrDefault("name", "");
        parameters.keySet().removeAll(Set.of("dryRun", "name", "skipInvalid", "warnings"));
        return new FileQuery(
                options, name, dryRun, parameters + options.charset().name());
    }

    /** Whether its body is other than a JSON document. */
    static boolean isFile(HttpServletRequest request) {
        return !JSON.contains(mediaType(requireNonNullElse(request.getContentType(), "")));
    }

    private static RowOptions read(HttpServletRequest request, boolean write) {
        String contentType = requireNonNullElse(request.getContentType(), "");
        RowFormat format = format(contentType);
        Charset charset = format.equals(RowFormat.JSON) ? UTF_8 : charset(contentType);
        // The request's getParameter must never be called: it would consume a body that is marked as a form.
        String query = request.getQueryString();
        return query == null ? RowOptions.of(format, charset) : read(parameters(query, KEYS), format, charset, write);
    }

    private static RowOptions read(Map<String, String> parameters, RowFormat format, Charset charset, boolean write) {
        String ignore = parameters.get("ignore");
        // A flag is checked only where it has a meaning.
        boolean file = !format.equals(RowFormat.JSON);
        boolean header = !file || flag(parameters, "header", true);
        // Without a header no column can be named false, so that is taken as the opposite of a label's name.
        boolean labelIsFalse = !write && !header && "false".equals(parameters.get("label"));
        boolean noLabel = labelIsFalse || flag(parameters, "noLabel", false);
        if (write && noLabel) {
            throw new InvalidInputException("noLabel", "is for predictions, since a write needs its labels");
        }
        if (labelIsFalse) {
            parameters.remove("label");
        }
        return new RowOptions(
                format.equals(RowFormat.DETECTED) && parameters.containsKey("separator")
                        ? new RowFormat.Lines(Format.CSV)
                        : format,
                ReadOptions.of(parameters, header),
                (write || file) && flag(parameters, "skipInvalid", false),
                ignore == null ? List.of() : List.of(ignore.split(",", -1)),
                parameters.get("time"),
                parameters.get("timeFormat"),
                noLabel,
                charset,
                parameters.containsKey("warnings") ? flag(parameters, "warnings", false) : null);
    }

    /**
     * A name that is no encoding, such as {@code binary}, is passed over. Bytes that are not UTF-8 are then refused.
     */
    private static Charset charset(String contentType) {
        Matcher named = CHARSET.matcher(contentType);
        return named.find() && Charset.isSupported(named.group(1)) ? Charset.forName(named.group(1)) : UTF_8;
    }

    /** Spring's {@link MediaType} parser is not used, because it refuses malformed parameters and these are ignored. */
    private static String mediaType(String contentType) {
        int semicolon = contentType.indexOf(';');
        return (semicolon < 0 ? contentType : contentType.substring(0, semicolon))
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    private static RowFormat format(String contentType) {
        String type = mediaType(contentType);
        if (JSON.contains(type)) {
            return RowFormat.JSON;
        } else if (UNTYPED.matcher(type).matches()) {
            return RowFormat.DETECTED;
        }
        return new RowFormat.Lines(Format.ofMediaType(type).orElseThrow(RowQuery::unsupportedType));
    }

    private static Refusal unsupportedType() {
        String known = Stream.of(Format.values()).map(Format::mediaType).collect(Collectors.joining(", "));
        return new Refusal(Reason.UNSUPPORTED_FORMAT, "the Content-Type must be application/json or one of " + known);
    }

    /** Decodes a query. A key with no value means {@code true}, and a repeated key's values are joined by commas. */
    private static Map<String, String> parameters(String query, List<String> keys) {
        if (query.startsWith("=") || query.contains("&=")) {
            // Spring's parser would take the value of an empty key for a key.
            throw unknownKey("", keys);
        }
        var parameters = new HashMap<String, String>();
        UriComponentsBuilder.newInstance().query(query).build().getQueryParams().forEach((key, values) -> {
            if (!keys.contains(key)) {
                throw unknownKey(key, keys);
            }
            parameters.put(key, values.stream().map(value -> decode(key, value)).collect(Collectors.joining(",")));
        });
        return parameters;
    }

    private static InvalidInputException unknownKey(String key, List<String> keys) {
        return new InvalidInputException(key, Options.unknownKey(key, keys));
    }

    private static String decode(String key, @Nullable String value) {
        try {
            return value == null ? "true" : URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(key, "has a bad percent escape");
        }
    }

    private static boolean flag(Map<String, String> parameters, String key, boolean fallback) {
        return flag(key, parameters.getOrDefault(key, Boolean.toString(fallback)));
    }

    /** Reads the value of any query parameter that is true or false. */
    public static boolean flag(String key, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new InvalidInputException(key, "must be true or false");
        }
        return Boolean.parseBoolean(value);
    }
}
