package dev.regretless.server.controller;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.restore.Restored;
import dev.regretless.server.http.AdminQuery;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.ModelService;
import dev.regretless.service.ServiceMeters;
import dev.regretless.service.view.ChallengerView;
import dev.regretless.service.view.ChangedModelView;
import dev.regretless.service.view.PromoteRequest;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The routes that add, read, remove and promote challengers. */
@RestController
@Profile(Profiles.LEARNS)
@RequestMapping("/v1/models/{model}/challengers")
class ChallengerController {
    private final Engine engine;
    private final ModelService models;
    private final ServiceMeters meters;
    private final Bodies bodies;

    ChallengerController(Engine engine, ModelService models, ServiceMeters meters, Bodies bodies) {
        this.models = models;
        this.engine = engine;
        this.meters = meters;
        this.bodies = bodies;
    }

    @GetMapping
    List<ChallengerView> list(@PathVariable String model) {
        return engine.model(model).model().status().challengers().stream()
                .map(ChallengerView::of)
                .toList();
    }

    @GetMapping("/{challenger}")
    ChallengerView read(@PathVariable String model, @PathVariable String challenger) {
        return ChallengerView.of(engine.model(model).model().status().requireChallenger(challenger));
    }

    @PutMapping("/{challenger}")
    ResponseEntity<ChallengerView> add(
            @PathVariable String model, @PathVariable String challenger, HttpServletRequest request)
            throws IOException {
        LiveModel live = engine.model(model);
        boolean added = live.currentStatus().challenger(challenger).isEmpty();
        models.addChallenger(live, challenger, bodies.document(request));
        meters.partsChanged();
        return ResponseEntity.status(added ? HttpStatus.CREATED : HttpStatus.OK).body(read(model, challenger));
    }

    @DeleteMapping("/{challenger}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void remove(@PathVariable String model, @PathVariable String challenger) {
        engine.model(model).steering().removeChallenger(challenger);
        meters.partsChanged();
    }

    @PostMapping("/{challenger}/promote")
    ChangedModelView promote(@PathVariable String model, @PathVariable String challenger, HttpServletRequest request)
            throws IOException {
        LiveModel live = engine.model(model);
        PromoteRequest promotion = PromoteRequest.read(bodies.document(request));
        Restored done = models.promote(live, challenger, promotion.required(), new AdminQuery(request).force());
        meters.partsChanged();
        return ChangedModelView.of(live, done);
    }
}
