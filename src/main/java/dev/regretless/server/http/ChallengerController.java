package dev.regretless.server.http;

import dev.regretless.engine.Engine;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.error.UserText;
import dev.regretless.model.Receipt;
import dev.regretless.server.metrics.ServiceMetrics;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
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

/** Challengers, and their promotion. */
@RestController
@RequestMapping("/v1/models/{model}/challengers")
class ChallengerController {
    private final Engine engine;
    private final Bodies bodies;
    private final ServiceMetrics metrics;

    ChallengerController(Engine engine, Bodies bodies, ServiceMetrics metrics) {
        this.engine = engine;
        this.bodies = bodies;
        this.metrics = metrics;
    }

    @GetMapping
    List<ModelView.Challenger> list(@PathVariable String model) {
        return engine.model(model).model().status().challengers().stream()
                .map(ModelView.Challenger::of)
                .toList();
    }

    @GetMapping("/{challenger}")
    ModelView.Challenger read(@PathVariable String model, @PathVariable String challenger) {
        return list(model).stream()
                .filter(it -> it.name().equals(challenger))
                .findAny()
                .orElseThrow(
                        () -> new Refusal(Reason.NOT_FOUND, "there is no challenger " + UserText.quote(challenger)));
    }

    @PutMapping("/{challenger}")
    ResponseEntity<ModelView.Challenger> add(
            @PathVariable String model, @PathVariable String challenger, HttpServletRequest request)
            throws IOException {
        Receipt receipt = engine.model(model).addChallenger(challenger, bodies.document(request));
        metrics.followChallengers();
        return ResponseEntity.status(receipt.accepted() > 0 ? HttpStatus.CREATED : HttpStatus.OK)
                .body(read(model, challenger));
    }

    @DeleteMapping("/{challenger}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void remove(@PathVariable String model, @PathVariable String challenger) {
        engine.model(model).removeChallenger(challenger);
        metrics.followChallengers();
    }

    @PostMapping("/{challenger}/promote")
    ModelView promote(@PathVariable String model, @PathVariable String challenger) {
        engine.model(model).promote(challenger);
        metrics.followChallengers();
        return ModelView.of(engine.model(model));
    }
}
