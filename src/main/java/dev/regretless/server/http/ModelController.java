package dev.regretless.server.http;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.Auction;
import dev.regretless.measure.Regret;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.server.metrics.ServiceMetrics;
import dev.regretless.server.metrics.Traffic;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Creating, reading, changing and deleting models. */
@RestController
@RequestMapping("/v1/models")
class ModelController {
    private final Engine engine;
    private final Bodies bodies;
    private final Limits limits;
    private final ServiceMetrics metrics;

    ModelController(Engine engine, Bodies bodies, Limits limits, ServiceMetrics metrics) {
        this.engine = engine;
        this.bodies = bodies;
        this.limits = limits;
        this.metrics = metrics;
    }

    @GetMapping({"", "/"})
    List<Object> list() {
        engine.requireReady();
        return engine.models().stream().map(ModelView::orAbsent).toList();
    }

    @PutMapping("/{model}")
    ResponseEntity<ModelView> create(@PathVariable String model, HttpServletRequest request) throws IOException {
        boolean created = engine.create(model, bodies.document(request));
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(read(model));
    }

    @GetMapping("/{model}")
    ModelView read(@PathVariable String model) {
        return ModelView.of(engine.model(model));
    }

    @PatchMapping("/{model}")
    ModelView change(@PathVariable String model, HttpServletRequest request) throws IOException {
        engine.model(model).reconfigure(bodies.document(request));
        return read(model);
    }

    @DeleteMapping("/{model}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable String model) {
        engine.delete(model);
    }

    @GetMapping("/{model}/checksum")
    LiveModel.Checksums checksum(@PathVariable String model) throws IOException {
        return engine.model(model).checksums();
    }

    @GetMapping("/{model}/regret")
    Regret regret(@PathVariable String model) throws IOException {
        return engine.model(model).regret().solve();
    }

    @GetMapping("/{model}/traffic")
    Traffic.Totals traffic(@PathVariable String model) {
        return metrics.traffic(engine.model(model).name()).totals();
    }

    @PostMapping("/{model}/explain")
    Predictor.Explanation explain(@PathVariable String model, HttpServletRequest request) throws IOException {
        Model state = engine.model(model).model();
        ModelSettings settings = state.status().settings();
        var hasher = new FeatureHasher(settings.features(), limits.input());
        var row = new Features();
        row.keepNames();
        try (Bodies.Body body = bodies.read(request)) {
            if (Auction.read(body.bytes(), hasher, row, limits.request()).ids() != null) {
                throw new InvalidInputException("candidates", "cannot be explained together; send one row's features");
            }
        }
        hasher.finish(row, false);
        settings.check(row);
        return state.predictor().explain(row);
    }
}
