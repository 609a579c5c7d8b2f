package dev.regretless.server.filter;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.server.metrics.Operation;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses a query key that the route does not know. To pass over one such as {@code dryRun} would do real harm. */
final class QueryFilter extends RouteFilter {

    private static final Pattern CHECKED = Pattern.compile("/(v1|v2|actuator)(/.*)?");
    /** The routes that take rows check their own keys, which depend on the format. */
    private static final Set<Operation> WITH_ROWS =
            EnumSet.of(Operation.PREDICT, Operation.UPDATE, Operation.IMPRESSIONS, Operation.CLICKS);

    /** By method and path. */
    private static final Map<Pattern, List<String>> KEYS = Map.of(
            Pattern.compile("PATCH /v1/models/[^/]+|.* /v1/models/[^/]+/challengers/[^/]+/promote"), List.of("force"),
            Pattern.compile(".* /v1/models/[^/]+/history"), List.of("from", "to"),
            Pattern.compile(".* /v1/models/[^/]+/weights"), List.of("since"),
            Pattern.compile(".* /v1/models/[^/]+/snapshots/[^/]+"), List.of("rows"),
            Pattern.compile(".* /v1/models/[^/]+/state"), List.of("only", "negativeSampleRate", "force"),
            Pattern.compile(".* /actuator/prometheus"), List.of("includedNames"));

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        String query = request.getQueryString();
        if (query != null
                && !WITH_ROWS.contains(route.operation())
                && !route.takesFile()
                && CHECKED.matcher(request.getServletPath()).matches()) {
            check(request, query);
        }
        rest.doFilter(request, response);
    }

    private static void check(HttpServletRequest request, String query) {
        List<String> known = KEYS.entrySet().stream()
                .filter(route -> route.getKey()
                        .matcher(request.getMethod() + " " + request.getServletPath())
                        .matches())
                .flatMap(route -> route.getValue().stream())
                .toList();
        for (String pair : query.split("&", -1)) {
            String key = pair.split("=", 2)[0];
            if (!pair.isEmpty() && !known.contains(key)) {
                String elsewhere = Route.reads(request.getMethod())
                                || request.getMethod().equals("DELETE")
                                || Route.of(request).isUpload()
                        ? ""
                        : ". Any other options that it has go in the JSON body";
                throw new InvalidInputException(
                        key,
                        (known.isEmpty() ? "unknown key; this route takes no query" : Options.unknownKey(key, known))
                                + elsewhere);
            }
        }
    }
}
