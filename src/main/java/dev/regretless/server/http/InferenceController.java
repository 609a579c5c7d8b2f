package dev.regretless.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.Tensors;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.ModelStatus;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.server.metrics.ServiceMetrics;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The REST routes of the Open Inference Protocol. Each input is one field, so a model declares none. */
@RestController
@RequestMapping("/v2")
class InferenceController {
    private static final String OUTPUT = "probability";

    private final Engine engine;
    private final Bodies bodies;
    private final Hashers hashers;
    private final Limits limits;
    private final Backlog backlog;
    private final ServiceMetrics metrics;
    private final ApplicationAvailability availability;

    InferenceController(
            Engine engine,
            Bodies bodies,
            Hashers hashers,
            Limits limits,
            Backlog backlog,
            ServiceMetrics metrics,
            ApplicationAvailability availability) {
        this.engine = engine;
        this.bodies = bodies;
        this.hashers = hashers;
        this.limits = limits;
        this.backlog = backlog;
        this.metrics = metrics;
        this.availability = availability;
    }

    @GetMapping
    Map<String, Object> server() {
        String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unreleased");
        return Map.of("name", "regretless", "version", version, "extensions", List.of());
    }

    @GetMapping("/health/live")
    Map<String, Object> live() {
        return Map.of("live", true);
    }

    @GetMapping("/health/ready")
    Map<String, Object> ready() {
        engine.requireReady();
        if (availability.getReadinessState() != ReadinessState.ACCEPTING_TRAFFIC) {
            throw new Refusal(Reason.UNAVAILABLE, "the service is starting or stopping");
        }
        return Map.of("ready", true);
    }

    @GetMapping("/models/{model}")
    Map<String, Object> metadata(@PathVariable String model) {
        return Map.of(
                "name",
                engine.model(model).name(),
                "platform",
                "regretless",
                "inputs",
                List.of(),
                "outputs",
                List.of(Map.of("name", OUTPUT, "datatype", "FP64", "shape", List.of(-1))));
    }

    @GetMapping("/models/{model}/ready")
    Map<String, Object> modelReady(@PathVariable String model) {
        engine.model(model).model();
        return Map.of("name", model, "ready", true);
    }

    @PostMapping("/models/{model}/infer")
    Map<String, Object> infer(@PathVariable String model, HttpServletRequest request) throws IOException {
        backlog.admit(false);
        LiveModel live = engine.model(model);
        ModelStatus status = live.model().status();
        try (Bodies.Body body = bodies.read(request);
                Hashers.Loan loan = hashers.borrow(live, status.settings().features(), List.of())) {
            Tensors tensors = Tensors.read(body.bytes(), loan.hasher(), limits.request());
            double[] probabilities =
                    score(tensors.rows(), loan.hasher(), live.model().predictor(), status.settings());
            metrics.traffic(model).predicted(probabilities.length);
            return Map.of(
                    "model_name",
                    model,
                    "model_version",
                    Long.toString(status.version()),
                    "id",
                    tensors.id() == null ? UUID.randomUUID().toString() : tensors.id(),
                    "outputs",
                    List.of(Map.of(
                            "name",
                            OUTPUT,
                            "datatype",
                            "FP64",
                            "shape",
                            List.of(probabilities.length),
                            "data",
                            probabilities)));
        }
    }

    private double[] score(List<Features> rows, FeatureHasher hasher, Predictor predictor, ModelSettings settings) {
        double[] probabilities = new double[rows.size()];
        var row = new Features();
        long features = 0;
        for (int i = 0; i < probabilities.length; i++) {
            row.set(rows.get(i));
            try {
                features += hasher.finish(row, false);
                settings.check(row);
            } catch (InvalidInputException e) {
                throw e.at("row", i + 1L);
            }
            limits.request().checkFeatures(features);
            probabilities[i] = Logistic.sigmoid(predictor.logit(row));
        }
        return probabilities;
    }
}
