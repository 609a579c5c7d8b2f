package dev.regretless.server.filter;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A filter that is given the request's {@link Route}. The route is worked out once and kept with the request. */
abstract class RouteFilter implements Filter {
    private static final String ROUTE = Route.class.getName();

    abstract void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException;

    @Override
    public final void doFilter(ServletRequest anyRequest, ServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        var request = (HttpServletRequest) anyRequest;
        var route = (Route) request.getAttribute(ROUTE);
        if (route == null) {
            route = Route.of(request.getMethod(), request.getServletPath());
            request.setAttribute(ROUTE, route);
        }
        filter(route, request, (HttpServletResponse) response, rest);
    }
}
