package dev.regretless.server.controller;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.Steering;
import dev.regretless.engine.restore.UndoResult;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.view.ChangedModelView;
import dev.regretless.service.view.ModelView;
import dev.regretless.service.view.RollbackRequest;
import dev.regretless.service.view.UndoRequest;
import dev.regretless.service.view.UnfreezeRequest;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.function.Consumer;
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
    private final Engine engine;

    private final Bodies bodies;

    RecoveryController(Engine engine, Bodies bodies) {
        this.engine = engine;

        this.bodies = bodies;
    }

    @PostMapping("/freeze")
    ModelView freeze(@PathVariable String model) {
        return after(model, steering -> steering.freeze(true));
    }

    @PostMapping("/unfreeze")
    ChangedModelView unfreeze(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = engine.model(model);
        if (UnfreezeRequest.read(bodies.document(request)).learn()) {
            return ChangedModelView.unfrozen(
                    live, live.steering().unfreezeAndLearn().orElse(null));
        }
        live.steering().freeze(false);
        return ChangedModelView.of(live, null);
    }

    @PostMapping("/feeds/accept")
    ModelView acceptFeeds(@PathVariable String model) {
        return after(model, Steering::acceptFeeds);
    }

    @PostMapping("/rollback")
    ChangedModelView rollback(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = engine.model(model);
        RollbackRequest rollback = RollbackRequest.read(bodies.document(request));
        return ChangedModelView.of(live, live.restorer().rollback(rollback.snapshot()));
    }

    @PostMapping("/undo")
    UndoResult undo(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = engine.model(model);
        var undo = new UndoRequest(bodies.document(request));
        return live.restorer().undo(undo.range(), undo.dryRun());
    }

    private ModelView after(String model, Consumer<Steering> change) {
        LiveModel live = engine.model(model);
        change.accept(live.steering());
        return ModelView.of(live);
    }
}
