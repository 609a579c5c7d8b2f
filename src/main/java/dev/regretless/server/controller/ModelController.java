package dev.regretless.server.controller;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.measure.regret.Regret;
import dev.regretless.server.http.AdminQuery;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.ModelService;
import dev.regretless.service.view.ListedModel;
import dev.regretless.service.view.ModelView;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The routes that create, read, change and delete models. */
@RestController
@Profile(Profiles.LEARNS)
@RequestMapping("/v1/models")
class ModelController {
    private final Engine engine;
    private final ModelService models;

    private final Bodies bodies;

    ModelController(Engine engine, ModelService models, Bodies bodies) {
        this.engine = engine;
        this.models = models;

        this.bodies = bodies;
    }

    @GetMapping({"", "/"})
    List<ListedModel> list() {
        engine.requireOpen();
        return engine.models().stream().map(ListedModel::of).toList();
    }

    @PutMapping("/{model}")
    ResponseEntity<ModelView> create(@PathVariable String model, HttpServletRequest request) throws IOException {
        boolean created = models.create(model, bodies.document(request));
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(read(model));
    }

    @GetMapping("/{model}")
    ModelView read(@PathVariable String model) {
        return ModelView.of(engine.model(model));
    }

    @PatchMapping("/{model}")
    ModelView change(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = engine.model(model);
        models.reconfigure(live, bodies.document(request), new AdminQuery(request).force());
        return ModelView.of(live);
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
}
