package dev.regretless.server.controller;

import dev.regretless.engine.LiveModel;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.ModelService;
import dev.regretless.service.RecoveryService;
import dev.regretless.service.view.ModelView;
import dev.regretless.service.view.RollbackRequest;
import dev.regretless.service.view.UndoRequest;
import dev.regretless.service.view.UndoView;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes for freeze, rollback, undo, and accepting a fall in clicks. */
@RestController
@Profile(Profiles.LEARNS)
@RequestMapping("/v1/models/{model}")
class RecoveryController {
    private final ModelService models;
    private final RecoveryService recovery;
    private final Bodies bodies;

    RecoveryController(ModelService models, RecoveryService recovery, Bodies bodies) {
        this.models = models;
        this.recovery = recovery;
        this.bodies = bodies;
    }

    @PostMapping("/freeze")
    ModelView freeze(@PathVariable String model) {
        return ModelView.of(recovery.freeze(models.find(model), true));
    }

    @PostMapping("/unfreeze")
    ModelView unfreeze(@PathVariable String model) {
        return ModelView.of(recovery.freeze(models.find(model), false));
    }

    @PostMapping("/feeds/accept")
    ModelView acceptFeeds(@PathVariable String model) {
        return ModelView.of(recovery.acceptFeeds(models.find(model)));
    }

    @PostMapping("/rollback")
    ModelView rollback(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = models.find(model);
        RollbackRequest rollback = RollbackRequest.read(bodies.document(request));
        return ModelView.of(recovery.rollback(live, rollback.snapshot()));
    }

    @PostMapping("/undo")
    UndoView undo(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = models.find(model);
        var undo = new UndoRequest(bodies.document(request));
        return UndoView.of(recovery.undo(live, undo.range(), undo.dryRun()));
    }
}
