package dev.regretless.server.controller;

import dev.regretless.engine.Engine;
import dev.regretless.server.http.Bodies;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.view.FormatRequest;
import dev.regretless.service.view.FormatView;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes that read and raise the level of the stored format. */
@RestController
@Profile(Profiles.LEARNS)
@RequestMapping("/v1/format")
class FormatController {
    private final Engine engine;
    private final Bodies bodies;

    FormatController(Engine engine, Bodies bodies) {
        this.engine = engine;
        this.bodies = bodies;
    }

    @GetMapping
    FormatView read() {
        return FormatView.of(engine);
    }

    @PutMapping
    FormatView raise(HttpServletRequest request) throws IOException {
        engine.raiseFormat(FormatRequest.read(bodies.document(request)).level());
        return read();
    }
}
