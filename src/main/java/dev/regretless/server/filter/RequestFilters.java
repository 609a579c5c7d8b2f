package dev.regretless.server.filter;

import dev.regretless.follow.ServedModels;
import dev.regretless.follow.sidecar.FollowedModels;
import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Problems;
import dev.regretless.server.metrics.ServiceMetrics;
import dev.regretless.service.ModelService;
import dev.regretless.service.PredictionService;
import dev.regretless.service.WriteService;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import java.util.ArrayList;
import java.util.Optional;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.CompositeFilter;

/**
 * The service's filters, outermost first. They are registered as one filter, ahead of all others, so that none of
 * Spring's own filters can come between them and slow the hot routes.
 */
@Component
// A request whose body had to be waited for comes as an asynchronous dispatch.
@FilterRegistration(
        order = Ordered.HIGHEST_PRECEDENCE,
        dispatcherTypes = {DispatcherType.REQUEST, DispatcherType.ASYNC})
final class RequestFilters extends CompositeFilter {
    RequestFilters(
            ServiceMetrics metrics,
            Problems problems,
            Access access,
            KeepAlive keepAlive,
            Backlog backlog,
            Bodies bodies,
            ServedModels models,
            PredictionService predictions,
            Optional<WriteService> writes) {
        var filters = new ArrayList<Filter>();
        filters.add(keepAlive.filter());
        // These two record the final status, so they are outside the filter that turns failures into one.
        filters.add(new AuditFilter());
        filters.add(new MetricsFilter(metrics));
        filters.add(new ProblemFilter(problems));
        if (models instanceof FollowedModels followed) {
            filters.add(new FollowerFilter(followed.service()));
        }
        filters.add(new AccessFilter(access));
        filters.add(new QueryFilter());
        filters.add(new PredictFilter(backlog, bodies, models, predictions));
        if (models instanceof ModelService learning) {
            filters.add(new WriteFilter(backlog, bodies, learning, writes.orElseThrow()));
        }
        filters.add(new SecurityHeadersFilter());
        setFilters(filters);
    }
}
