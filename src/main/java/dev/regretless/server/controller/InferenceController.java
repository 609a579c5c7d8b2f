package dev.regretless.server.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.follow.ServedModel;
import dev.regretless.follow.ServedModels;
import dev.regretless.format.json.Json;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.predict.ServingState;
import dev.regretless.server.http.Backlog;
import dev.regretless.server.http.Bodies;
import dev.regretless.service.PredictionService;
import dev.regretless.service.view.OpenInference;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The REST routes of the Open Inference Protocol. */
@RestController
@RequestMapping("/v2")
class InferenceController {
    private static final String JSON_LENGTH = "Inference-Header-Content-Length";

    private final ServedModels models;
    private final PredictionService predictions;
    private final Bodies bodies;
    private final Backlog backlog;
    private final ApplicationAvailability availability;

    InferenceController(
            ServedModels models,
            PredictionService predictions,
            Bodies bodies,
            Backlog backlog,
            ApplicationAvailability availability) {
        this.models = models;
        this.predictions = predictions;
        this.bodies = bodies;
        this.backlog = backlog;
        this.availability = availability;
    }

    @GetMapping
    OpenInference.ServerMetadata server() {
        return OpenInference.ServerMetadata.of(
                requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unreleased"));
    }

    @GetMapping("/health/live")
    OpenInference.ServerLive live() {
        return new OpenInference.ServerLive(true);
    }

    @GetMapping("/health/ready")
    OpenInference.ServerReady ready() {
        models.requireReady();
        if (availability.getReadinessState() != ReadinessState.ACCEPTING_TRAFFIC) {
            throw new Refusal(Reason.UNAVAILABLE, "the service is starting or stopping");
        }
        if (models.isCutOff()) {
            throw new Refusal(Reason.UNAVAILABLE, "this pod is cut off from Kafka, and another is not");
        }
        return new OpenInference.ServerReady(true);
    }

    @GetMapping({"/models/{model}", "/models/{model}/versions/{version}"})
    OpenInference.ModelMetadata metadata(@PathVariable String model, @PathVariable Optional<String> version) {
        version.ifPresent(asked -> require(version, currentVersion(model)));
        return OpenInference.ModelMetadata.of(models.find(model).name());
    }

    @GetMapping({"/models/{model}/ready", "/models/{model}/versions/{version}/ready"})
    OpenInference.ModelReady modelReady(@PathVariable String model, @PathVariable Optional<String> version) {
        require(version, currentVersion(model));
        return new OpenInference.ModelReady(model, true);
    }

    @PostMapping({"/models/{model}/infer", "/models/{model}/versions/{version}/infer"})
    void infer(
            @PathVariable String model,
            @PathVariable Optional<String> version,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        backlog.admitPrediction();
        ServedModel live = models.find(model);
        live.requireServing();
        try (Bodies.Body body = bodies.read(request)) {
            PredictionService.Inference inference =
                    predictions.infer(live, body.bytes(), jsonBytes(request, body.bytes().length));
            require(version, inference.batch().version());
            send(model, inference, response);
        }
    }

    private long currentVersion(String model) {
        try (ServingState state = models.find(model).acquire()) {
            return state.version();
        }
    }

    /** A model has only its current version, and the protocol allows no other in place of the one that is asked for. */
    private static void require(Optional<String> asked, long current) {
        if (asked.isPresent() && !asked.get().equals(Long.toString(current))) {
            throw new Refusal(
                    Reason.NOT_FOUND,
                    "the model is at version " + current + ", which rises as it learns; leave the version out");
        }
    }

    private static int jsonBytes(HttpServletRequest request, int all) {
        String given = request.getHeader(JSON_LENGTH);
        if (given == null) {
            return all;
        }
        if (!given.matches("\\d{1,9}") || Integer.parseInt(given) > all) {
            throw new InvalidInputException(JSON_LENGTH, "must be a number of bytes up to the body's, " + all);
        }
        return Integer.parseInt(given);
    }

    private static void send(String model, PredictionService.Inference inference, HttpServletResponse response)
            throws IOException {
        byte[] json = Json.write(OpenInference.Response.of(model, inference)).getBytes(UTF_8);
        double[] after = inference.binary() ? inference.batch().probabilities() : new double[0];
        ByteBuffer answer =
                ByteBuffer.allocate(json.length + Double.BYTES * after.length).order(ByteOrder.LITTLE_ENDIAN);
        answer.put(json).asDoubleBuffer().put(after);
        if (inference.binary()) {
            response.setIntHeader(JSON_LENGTH, json.length);
        }
        response.setContentType(
                inference.binary() ? MediaType.APPLICATION_OCTET_STREAM_VALUE : MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(answer.capacity());
        response.getOutputStream().write(answer.array());
    }
}
