package dev.regretless.server.filter;

import dev.regretless.server.metrics.ServiceMetrics;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Times each request and counts the rejected ones. Scrapes, and public routes such as health checks, are left out. */
final class MetricsFilter extends RouteFilter {
    private final ServiceMetrics metrics;

    MetricsFilter(ServiceMetrics metrics) {
        this.metrics = metrics;
    }

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        long began = System.nanoTime();
        try {
            rest.doFilter(request, response);
        } finally {
            if (route.role() != Role.ANYONE && route.role() != Role.METRICS) {
                metrics.traffic(route.model())
                        .answered(route.operation(), response.getStatus(), System.nanoTime() - began);
            }
        }
    }
}
