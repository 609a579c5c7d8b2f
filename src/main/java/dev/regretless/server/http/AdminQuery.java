package dev.regretless.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.engine.restore.Upload;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * The query of an operator's call. It is not read through the request's parameters, which would consume a form's body.
 */
public final class AdminQuery {
    private final Map<String, List<String>> values;

    public AdminQuery(HttpServletRequest request) {
        values = UriComponentsBuilder.newInstance()
                .query(request.getQueryString())
                .build()
                .getQueryParams();
    }

    /** Whether a change is to be made even if the model's recent rows could not pass it. */
    public boolean force() {
        String force = text("force");
        return force != null && RowQuery.flag("force", force);
    }

    /** How much of an upload is to be taken, if that is said. */
    public Upload.@Nullable Extent only() {
        String only = text("only");
        return only == null ? null : new Options(Map.of("only", only)).choice("only", Upload.Extent.ALL);
    }

    public @Nullable Double negativeSampleRate() {
        String rate = text("negativeSampleRate");
        try {
            return rate == null ? null : new BigDecimal(rate).doubleValue();
        } catch (NumberFormatException e) {
            throw new InvalidInputException("negativeSampleRate", "must be a number");
        }
    }

    /** A key with no value means {@code true}, and a repeated key's values are joined by commas. */
    private @Nullable String text(String key) {
        List<String> given = values.get(key);
        return given == null
                ? null
                : given.stream().map(value -> requireNonNullElse(value, "true")).collect(Collectors.joining(","));
    }
}
