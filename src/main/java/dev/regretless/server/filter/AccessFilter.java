package dev.regretless.server.filter;

import dev.regretless.input.InvalidInputException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Refuses a request unless its caller has the role that its route needs. */
public final class AccessFilter extends RouteFilter {
    private static final String CALLER = AccessFilter.class.getName() + ".caller";

    private final Access access;

    AccessFilter(Access access) {
        this.access = access;
    }

    /** Names the key with which a request was admitted, without revealing it. */
    public static String caller(HttpServletRequest request) {
        return request.getAttribute(CALLER) instanceof String name ? name : "no valid key";
    }

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        request.setAttribute(CALLER, access.admit(request, route.role()));
        // The role was chosen from the normalised path, but Spring routes by the raw path. If the two could differ, a
        // caller could be checked for one route and reach another.
        if (!request.getRequestURI().equals(request.getContextPath() + request.getServletPath())) {
            throw new InvalidInputException(
                    "the path may have no escapes, dots or semicolons; a name is 1 to 64 of a-z, 0-9, _ and -");
        }
        rest.doFilter(request, response);
    }
}
