package dev.regretless.server.controller;

import dev.regretless.engine.LiveModel;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.ChallengerService;
import dev.regretless.service.ModelService;
import dev.regretless.service.view.ChallengerView;
import dev.regretless.service.view.ModelView;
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
    private final ModelService models;
    private final ChallengerService challengers;
    private final Bodies bodies;

    ChallengerController(ModelService models, ChallengerService challengers, Bodies bodies) {
        this.models = models;
        this.challengers = challengers;
        this.bodies = bodies;
    }

    @GetMapping
    List<ChallengerView> list(@PathVariable String model) {
        return challengers.list(models.find(model)).stream()
                .map(ChallengerView::of)
                .toList();
    }

    @GetMapping("/{challenger}")
    ChallengerView read(@PathVariable String model, @PathVariable String challenger) {
        return ChallengerView.of(challengers.read(models.find(model), challenger));
    }

    @PutMapping("/{challenger}")
    ResponseEntity<ChallengerView> add(
            @PathVariable String model, @PathVariable String challenger, HttpServletRequest request)
            throws IOException {
        boolean added = challengers.add(models.find(model), challenger, bodies.document(request));
        return ResponseEntity.status(added ? HttpStatus.CREATED : HttpStatus.OK).body(read(model, challenger));
    }

    @DeleteMapping("/{challenger}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void remove(@PathVariable String model, @PathVariable String challenger) {
        challengers.remove(models.find(model), challenger);
    }

    @PostMapping("/{challenger}/promote")
    ModelView promote(@PathVariable String model, @PathVariable String challenger, HttpServletRequest request)
            throws IOException {
        LiveModel live = models.find(model);
        PromoteRequest promotion = PromoteRequest.read(bodies.document(request));
        return ModelView.of(challengers.promote(live, challenger, promotion.onlyIfBetter()));
    }
}
