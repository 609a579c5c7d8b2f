package dev.regretless.server.filter;

import dev.regretless.server.metrics.Operation;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * All that the filters need to know about a request's method and path. Any route that is not named here needs an admin.
 *
 * @param model the model's name in the path, not yet validated, or empty if the path has none
 * @param isAudited whether each request is written to the audit log
 * @param isOnFollowers whether a follower answers it too
 * @param isUpload whether its body is a snapshot or a file, which may be far larger and slower than others
 */
record Route(Role role, Operation operation, String model, boolean isAudited, boolean isOnFollowers, boolean isUpload) {
    private static final String FORMAT = "/v1/format";
    private static final String ATTRIBUTE = Route.class.getName();
    private static final String MODELS = "/v1/models/";
    private static final String INFERENCE_MODELS = "/v2/models/";
    private static final Pattern PUBLIC_PATHS = Pattern.compile(
            "/|/v1/role|/favicon\\.ico|/swagger-ui\\.html|/v3/api-docs|/(console|openapi|webjars|v2/health)/.*|"
                    + "/actuator/health(/.*)?");
    private static final Map<String, Role> READABLE_PATHS = Map.of(
            "/v2",
            Role.PREDICT,
            "/v1/models",
            Role.PREDICT,
            FORMAT,
            Role.PREDICT,
            "/actuator/prometheus",
            Role.METRICS);
    private static final Pattern READ_ONLY_ACTIONS =
            Pattern.compile("|regret|traffic|history|fields|(challengers|segments)(/[^/]*)?");
    private static final Set<String> READ_ON_FOLLOWERS = Set.of("weights", "traffic");

    /** It is worked out once, and kept with the request. */
    static Route of(HttpServletRequest request) {
        var route = (Route) request.getAttribute(ATTRIBUTE);
        if (route == null) {
            route = of(request.getMethod(), request.getServletPath());
            request.setAttribute(ATTRIBUTE, route);
        }
        return route;
    }

    private static Route of(String method, String path) {
        boolean v1 = path.startsWith(MODELS);
        if (!v1 && !path.startsWith(INFERENCE_MODELS)) {
            return withoutModel(reads(method), path);
        }
        int slash = path.indexOf('/', MODELS.length());
        String model = path.substring(MODELS.length(), slash < 0 ? path.length() : slash);
        String action = slash < 0 ? "" : path.substring(slash + 1);
        if (!v1) {
            return scoring(reads(method) ? Operation.ADMIN : Operation.INFER, model);
        }
        return switch (action) {
            case "predict" -> scoring(Operation.PREDICT, model);
            case "catalogs" -> scoring(Operation.CATALOGS, model);
            case "explain" -> scoring(Operation.EXPLAIN, model);
            case "update" -> writing(Operation.UPDATE, model);
            case "files" -> new Route(Role.UPDATE, Operation.ADMIN, model, true, false, true);
            case "impressions" -> writing(Operation.IMPRESSIONS, model);
            case "clicks", "conversions" -> writing(Operation.CLICKS, model);
            default -> managing(method, model, action, slash < 0);
        };
    }

    private static Route withoutModel(boolean reads, String path) {
        Role reader =
                PUBLIC_PATHS.matcher(path).matches() ? Role.ANYONE : READABLE_PATHS.getOrDefault(path, Role.ADMIN);
        boolean onlyOnTheService = path.startsWith("/v1/");
        return new Route(
                reads ? reader : Role.ADMIN,
                Operation.ADMIN,
                "",
                !reads && path.equals(FORMAT),
                !onlyOnTheService || (reads && path.matches("/v1/(models|role)")),
                false);
    }

    private static Route scoring(Operation operation, String model) {
        return new Route(Role.PREDICT, operation, model, false, true, false);
    }

    private static Route writing(Operation operation, String model) {
        return new Route(Role.UPDATE, operation, model, false, false, false);
    }

    private static Route managing(String method, String model, String action, boolean isTheModelItself) {
        boolean reads = reads(method);
        Role role = switch (action) {
            case "weights" -> Role.FOLLOW;
            case "checksum" -> Role.UPDATE;
            default -> reads && READ_ONLY_ACTIONS.matcher(action).matches() ? Role.PREDICT : Role.ADMIN;
        };
        // The console polls the list of snapshots, which would flood the audit log.
        boolean listsSnapshots = method.equals("GET") && action.equals("snapshots");
        return new Route(
                role,
                Operation.ADMIN,
                model,
                role == Role.ADMIN && !model.isEmpty() && !listsSnapshots,
                reads && (isTheModelItself || READ_ON_FOLLOWERS.contains(action)),
                method.equals("PUT") && action.equals("state"));
    }

    boolean takesFile() {
        return isUpload && role == Role.UPDATE;
    }

    static boolean reads(String method) {
        return method.equals("GET") || method.equals("HEAD");
    }
}
