package dev.regretless.server.filter;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.RowQuery;
import dev.regretless.service.ModelService;
import dev.regretless.service.RowOptions;
import dev.regretless.service.WriteResult;
import dev.regretless.service.WriteService;
import dev.regretless.service.view.HotAnswers;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Answers the routes {@code update}, {@code impressions}, and {@code clicks} or {@code conversions}. */
final class WriteFilter extends HotRouteFilter {
    private final Backlog backlog;
    private final Bodies bodies;
    private final ModelService models;
    private final WriteService writes;

    WriteFilter(Backlog backlog, Bodies bodies, ModelService models, WriteService writes) {
        this.backlog = backlog;
        this.bodies = bodies;
        this.models = models;
        this.writes = writes;
    }

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        switch (route.operation()) {
            case UPDATE -> write(route.model(), Feed.EXAMPLES, request, response);
            case IMPRESSIONS -> write(route.model(), Feed.IMPRESSIONS, request, response);
            case CLICKS -> write(route.model(), Feed.CLICKS, request, response);
            default -> rest.doFilter(request, response);
        }
    }

    private void write(String name, Feed feed, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        requirePost(request, response);
        backlog.admitWrite(feed);
        LiveModel model = models.find(name);
        RowOptions options = RowQuery.ofWrite(request);
        WriteResult result;
        try (Bodies.Body body = bodies.read(request)) {
            result = writes.write(model, feed, body.bytes(), options, request.getHeader("Idempotency-Key"));
        }
        send(HotAnswers.of(result), response);
    }
}
