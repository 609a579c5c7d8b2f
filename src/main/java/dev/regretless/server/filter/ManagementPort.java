package dev.regretless.server.filter;

import dev.regretless.server.http.Problems;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.autoconfigure.web.server.ConditionalOnManagementPort;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.context.annotation.Bean;
import org.springframework.web.filter.CompositeFilter;

/**
 * Guards the metrics where they have a port of their own. Spring gives that port another context, which has none of
 * the service's filters, and finds this class through {@code META-INF/spring}.
 */
@ConditionalOnManagementPort(ManagementPortType.DIFFERENT)
class ManagementPort {
    private static final Pattern HEALTH = Pattern.compile("(/[\\w-]+)*/health(/[\\w-]*)*");

    @Bean
    Filter managementAccess(Access access, Problems problems) {
        Filter guard = (request, response, rest) -> {
            if (request instanceof HttpServletRequest http
                    && access.guards(Role.METRICS)
                    && !HEALTH.matcher(http.getRequestURI()).matches()) {
                access.admit(http, Role.METRICS);
            }
            rest.doFilter(request, response);
        };
        var filters = new CompositeFilter();
        filters.setFilters(List.of(new ProblemFilter(problems), guard));
        return filters;
    }
}
