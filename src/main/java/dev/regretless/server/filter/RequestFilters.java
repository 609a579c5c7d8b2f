package dev.regretless.server.filter;

import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Problems;
import dev.regretless.server.metrics.ServiceMetrics;
import dev.regretless.service.ModelService;
import dev.regretless.service.PredictionService;
import dev.regretless.service.WriteService;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.CompositeFilter;

/**
 * The service's filters, outermost first. They are registered as one filter, ahead of all others, so that none of
 * Spring's own filters can come between them and slow the hot routes.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class RequestFilters extends CompositeFilter {
    RequestFilters(
            ServiceMetrics metrics,
            Problems problems,
            Access access,
            Backlog backlog,
            Bodies bodies,
            ModelService models,
            PredictionService predictions,
            WriteService writes) {
        setFilters(List.of(
                // These two record the final status, so they are outside the filter that turns failures into one.
                new AuditFilter(),
                new MetricsFilter(metrics),
                new ProblemFilter(problems),
                new AccessFilter(access),
                new HotRouteFilter(backlog, bodies, models, predictions, writes),
                new SecurityHeadersFilter()));
    }
}
