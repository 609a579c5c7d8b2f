package dev.regretless.server.http;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.error.UserText;
import dev.regretless.model.Event;
import dev.regretless.replica.CooperativeYield;
import dev.regretless.server.metrics.Operation;
import dev.regretless.server.metrics.ServiceMetrics;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * The first filter. It checks access, times the request and logs what admins do. It answers the four hot routes itself,
 * since the way through Spring MVC costs more than a prediction does.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class Gate implements jakarta.servlet.Filter {
    private static final System.Logger AUDIT = System.getLogger("dev.regretless.audit");
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:;"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'self'";

    private final Engine engine;
    private final Access access;
    private final Backlog backlog;
    private final Predictions predictions;
    private final Writes writes;
    private final Problems problems;
    private final ServiceMetrics metrics;

    Gate(
            Engine engine,
            Access access,
            Backlog backlog,
            Predictions predictions,
            Writes writes,
            Problems problems,
            ServiceMetrics metrics) {
        this.engine = engine;
        this.access = access;
        this.backlog = backlog;
        this.predictions = predictions;
        this.writes = writes;
        this.problems = problems;
        this.metrics = metrics;
    }

    @Override
    public void doFilter(ServletRequest anyRequest, ServletResponse anyResponse, FilterChain rest) throws IOException {
        long began = System.nanoTime();
        var request = (HttpServletRequest) anyRequest;
        var response = (HttpServletResponse) anyResponse;
        Route route = Route.of(request.getMethod(), request.getServletPath());
        String caller = "no valid key";
        try {
            caller = access.admit(request, route.role());
            // The role was chosen by the tidied path and Spring routes by the raw one, so they must be the same.
            if (!request.getRequestURI().equals(request.getContextPath() + request.getServletPath())) {
                throw new InvalidInputException(
                        "the path may have no escapes, dots or semicolons; a name is 1 to 64 of a-z, 0-9, _ and -");
            }
            dispatch(route, request, response, rest);
        } catch (IOException | ServletException | RuntimeException | OutOfMemoryError e) {
            problems.send(e, request, response);
        } finally {
            if (route.role() != Role.ANYONE) {
                metrics.traffic(route.model())
                        .answered(route.operation(), response.getStatus(), System.nanoTime() - began);
            }
            if (route.role() == Role.ADMIN && !route.model().isEmpty()) {
                audit(request, response, caller);
            }
        }
    }

    private void dispatch(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        if (route.operation() == Operation.PREDICT || route.operation() == Operation.INFER) {
            CooperativeYield.expectPredictions();
        }
        switch (route.operation()) {
            case PREDICT ->
                metrics.traffic(route.model())
                        .predicted(predictions.answer(hot(route, request, response), request, response));
            case UPDATE -> writes.answer(hot(route, request, response), Event.Feed.EXAMPLES, request, response);
            case IMPRESSIONS -> writes.answer(hot(route, request, response), Event.Feed.IMPRESSIONS, request, response);
            case CLICKS -> writes.answer(hot(route, request, response), Event.Feed.CLICKS, request, response);
            default -> {
                // Swagger UI styles its elements inline.
                response.setHeader(
                        "Content-Security-Policy",
                        request.getServletPath().startsWith("/openapi/") ? POLICY + " 'unsafe-inline'" : POLICY);
                response.setHeader("X-Content-Type-Options", "nosniff");
                rest.doFilter(request, response);
            }
        }
    }

    private LiveModel hot(Route route, HttpServletRequest request, HttpServletResponse response) {
        if (!request.getMethod().equals("POST")) {
            response.setHeader(HttpHeaders.ALLOW, "POST");
            throw new HttpFault(HttpStatus.METHOD_NOT_ALLOWED, "this route takes POST");
        }
        backlog.admit(route.operation() != Operation.PREDICT);
        return engine.model(route.model());
    }

    /** The list of snapshots is left out, since the console asks for it all the time. */
    private static void audit(HttpServletRequest request, HttpServletResponse response, String caller) {
        if (!request.getMethod().equals("GET") || !request.getServletPath().endsWith("/snapshots")) {
            String line = request.getMethod() + " " + request.getRequestURI() + " -> " + response.getStatus()
                    + ", from " + request.getRemoteAddr() + " with " + caller;
            AUDIT.log(System.Logger.Level.INFO, UserText.printable(line));
        }
    }
}
