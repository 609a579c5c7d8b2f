package dev.regretless.server.filter;

import dev.regretless.engine.LiveModel;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.model.Event;
import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.RowQuery;
import dev.regretless.server.wire.HotAnswers;
import dev.regretless.service.ModelService;
import dev.regretless.service.PredictionService;
import dev.regretless.service.RowOptions;
import dev.regretless.service.WriteResult;
import dev.regretless.service.WriteService;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/**
 * Answers the four hot routes: predict, update, impressions and clicks. They are not controllers, because passing
 * through Spring MVC costs more than a prediction does.
 */
final class HotRouteFilter extends RouteFilter {
    private final Backlog backlog;
    private final Bodies bodies;
    private final ModelService models;
    private final PredictionService predictions;
    private final WriteService writes;

    HotRouteFilter(
            Backlog backlog, Bodies bodies, ModelService models, PredictionService predictions, WriteService writes) {
        this.backlog = backlog;
        this.bodies = bodies;
        this.models = models;
        this.predictions = predictions;
        this.writes = writes;
    }

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        switch (route.operation()) {
            case PREDICT -> predict(route.model(), request, response);
            case UPDATE -> write(route.model(), Event.Feed.EXAMPLES, request, response);
            case IMPRESSIONS -> write(route.model(), Event.Feed.IMPRESSIONS, request, response);
            case CLICKS -> write(route.model(), Event.Feed.CLICKS, request, response);
            default -> rest.doFilter(request, response);
        }
    }

    private void predict(String name, HttpServletRequest request, HttpServletResponse response) throws IOException {
        requirePost(request, response);
        backlog.admitPrediction();
        LiveModel model = models.find(name);
        RowOptions options = RowQuery.ofPrediction(request);
        try (Bodies.Body body = bodies.read(request)) {
            // The answer grows with the body, so it is sent while the body's memory is still reserved.
            send(HotAnswers.of(predictions.predict(model, body.bytes(), options)), response);
        }
    }

    private void write(String name, Event.Feed feed, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        requirePost(request, response);
        backlog.admitWrite();
        LiveModel model = models.find(name);
        RowOptions options = RowQuery.ofWrite(request);
        WriteResult result;
        try (Bodies.Body body = bodies.read(request)) {
            result = writes.write(model, feed, body.bytes(), options, request.getHeader("Idempotency-Key"));
        }
        send(HotAnswers.of(result), response);
    }

    private static void requirePost(HttpServletRequest request, HttpServletResponse response) {
        if (!request.getMethod().equals("POST")) {
            response.setHeader(HttpHeaders.ALLOW, "POST");
            throw new Refusal(Reason.METHOD_NOT_ALLOWED, "this route takes POST");
        }
    }

    private static void send(ByteArrayOutputStream json, HttpServletResponse response) throws IOException {
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(json.size());
        json.writeTo(response.getOutputStream());
    }
}
