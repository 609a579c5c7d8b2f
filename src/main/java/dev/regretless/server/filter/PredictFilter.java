package dev.regretless.server.filter;

import dev.regretless.follow.ServedModel;
import dev.regretless.follow.ServedModels;
import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.RowQuery;
import dev.regretless.server.metrics.Operation;
import dev.regretless.service.PredictionService;
import dev.regretless.service.RowOptions;
import dev.regretless.service.view.HotAnswers;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Answers the route {@code predict}. */
final class PredictFilter extends HotRouteFilter {
    private final Backlog backlog;
    private final Bodies bodies;
    private final ServedModels models;
    private final PredictionService predictions;

    PredictFilter(Backlog backlog, Bodies bodies, ServedModels models, PredictionService predictions) {
        this.backlog = backlog;
        this.bodies = bodies;
        this.models = models;
        this.predictions = predictions;
    }

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        if (route.operation() != Operation.PREDICT) {
            rest.doFilter(request, response);
            return;
        }
        requirePost(request, response);
        backlog.admitPrediction();
        ServedModel model = models.find(route.model());
        RowOptions options = RowQuery.ofPrediction(request);
        try (Bodies.Body body = bodies.read(request)) {
            // The answer grows with the body, so it is sent while the body's memory is still reserved.
            send(HotAnswers.of(predictions.predict(model, body.bytes(), options)), response);
        }
    }
}
