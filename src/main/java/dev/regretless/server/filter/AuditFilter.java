package dev.regretless.server.filter;

import dev.regretless.input.UserText;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Logs one line for each request about a model or the format level that needs an admin, whether it succeeds or not. */
final class AuditFilter extends RouteFilter {
    private static final System.Logger AUDIT = System.getLogger("dev.regretless.audit");

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        try {
            rest.doFilter(request, response);
        } finally {
            if (route.isAudited()) {
                String line = request.getMethod() + " " + request.getRequestURI() + " -> " + response.getStatus()
                        + ", from " + request.getRemoteAddr() + " with " + AccessFilter.caller(request);
                AUDIT.log(System.Logger.Level.INFO, UserText.printable(line));
            }
        }
    }
}
