package dev.regretless.server.http;

import dev.regretless.server.metrics.Operation;
import java.util.regex.Pattern;

/**
 * What a request's method and path say about it. Whatever is not named here needs an admin.
 *
 * @param model the name in the path, which has not been checked, or empty
 */
record Route(Role role, Operation operation, String model) {
    private static final String MODELS = "/v1/models/";
    private static final String SERVED_MODELS = "/v2/models/";
    private static final Pattern OPEN =
            Pattern.compile("/|/favicon\\.ico|/swagger-ui\\.html|/v3/api-docs|/(console|openapi|webjars|v2/health)/.*|"
                    + "/actuator/(health(/.*)?|prometheus)");
    private static final Pattern READINGS = Pattern.compile("|regret|traffic|challengers(/[^/]*)?");

    static Route of(String method, String path) {
        boolean reads = method.equals("GET") || method.equals("HEAD");
        boolean own = path.startsWith(MODELS);
        if (!own && !path.startsWith(SERVED_MODELS)) {
            Role role = OPEN.matcher(path).matches()
                    ? Role.ANYONE
                    : path.equals("/v2") || path.equals("/v1/models") ? Role.PREDICT : Role.ADMIN;
            return new Route(reads ? role : Role.ADMIN, Operation.ADMIN, "");
        }
        int slash = path.indexOf('/', MODELS.length());
        String model = path.substring(MODELS.length(), slash < 0 ? path.length() : slash);
        String action = slash < 0 ? "" : path.substring(slash + 1);
        if (!own) {
            return new Route(Role.PREDICT, reads ? Operation.ADMIN : Operation.INFER, model);
        }
        return switch (action) {
            case "predict" -> new Route(Role.PREDICT, Operation.PREDICT, model);
            case "explain" -> new Route(Role.PREDICT, Operation.EXPLAIN, model);
            case "update" -> new Route(Role.UPDATE, Operation.UPDATE, model);
            case "impressions" -> new Route(Role.UPDATE, Operation.IMPRESSIONS, model);
            case "clicks" -> new Route(Role.UPDATE, Operation.CLICKS, model);
            case "checksum" -> new Route(Role.UPDATE, Operation.ADMIN, model);
            default ->
                new Route(
                        reads && READINGS.matcher(action).matches() ? Role.PREDICT : Role.ADMIN,
                        Operation.ADMIN,
                        model);
        };
    }
}
