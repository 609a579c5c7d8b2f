package dev.regretless.server.controller;

import dev.regretless.follow.ServedModel;
import dev.regretless.follow.ServedModels;
import dev.regretless.predict.Predictor;
import dev.regretless.server.filter.AccessFilter;
import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.metrics.ServiceMetrics;
import dev.regretless.service.Catalogs;
import dev.regretless.service.PredictionService;
import dev.regretless.service.view.CatalogView;
import dev.regretless.service.view.TrafficView;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes about scoring that a follower has too, apart from {@code predict}. */
@RestController
@RequestMapping("/v1/models/{model}")
class ScoringController {
    private final ServedModels models;
    private final PredictionService predictions;
    private final Bodies bodies;
    private final Backlog backlog;
    private final ServiceMetrics metrics;

    ScoringController(
            ServedModels models,
            PredictionService predictions,
            Bodies bodies,
            Backlog backlog,
            ServiceMetrics metrics) {
        this.backlog = backlog;
        this.models = models;
        this.predictions = predictions;
        this.bodies = bodies;
        this.metrics = metrics;
    }

    @GetMapping("/traffic")
    TrafficView traffic(@PathVariable String model) {
        ServedModel served = models.find(model);
        return metrics.traffic(served.name()).view(served.feed());
    }

    @PostMapping("/explain")
    Predictor.Explanation explain(@PathVariable String model, HttpServletRequest request) throws IOException {
        ServedModel served = models.find(model);
        served.requireServing();
        try (Bodies.Body body = bodies.read(request)) {
            return predictions.explain(served, body.bytes());
        }
    }

    @PostMapping("/catalogs")
    CatalogView addCatalog(@PathVariable String model, HttpServletRequest request) throws IOException {
        backlog.admitPrediction();
        ServedModel served = models.find(model);
        var caller = new Catalogs.Caller(AccessFilter.caller(request), request.getRemoteAddr());
        try (Bodies.Body body = bodies.read(request)) {
            return new CatalogView(predictions.addCatalog(served, body.bytes(), caller));
        }
    }
}
