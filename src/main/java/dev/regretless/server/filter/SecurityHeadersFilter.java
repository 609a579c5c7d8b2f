package dev.regretless.server.filter;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Sets the headers that restrict what a browser may do with an answer. */
final class SecurityHeadersFilter extends RouteFilter {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:;"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'self'";

    /** Swagger UI styles its elements inline. */
    private static final String SWAGGER_POLICY = POLICY + " 'unsafe-inline'";

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        response.setHeader(
                "Content-Security-Policy", request.getServletPath().startsWith("/openapi/") ? SWAGGER_POLICY : POLICY);
        response.setHeader("X-Content-Type-Options", "nosniff");
        rest.doFilter(request, response);
    }
}
