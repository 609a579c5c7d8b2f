package dev.regretless.server.http;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.restore.Restorer;
import dev.regretless.error.InvalidInputException;
import dev.regretless.model.EventRange;
import dev.regretless.settings.Options;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Freeze, rollback and undo. */
@RestController
@RequestMapping("/v1/models/{model}")
class RecoveryController {
    private static final long MAX_VERSION = 1L << 53;

    private final Engine engine;
    private final Bodies bodies;

    RecoveryController(Engine engine, Bodies bodies) {
        this.engine = engine;
        this.bodies = bodies;
    }

    @PostMapping("/freeze")
    ModelView freeze(@PathVariable String model) {
        engine.model(model).freeze(true);
        return ModelView.of(engine.model(model));
    }

    @PostMapping("/unfreeze")
    ModelView unfreeze(@PathVariable String model) {
        engine.model(model).freeze(false);
        return ModelView.of(engine.model(model));
    }

    @PostMapping("/rollback")
    ModelView rollback(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = engine.model(model);
        var options = new Options(bodies.document(request));
        Object snapshot = options.raw("snapshot", 0);
        options.finish();
        if (!(snapshot instanceof String id)) {
            throw options.invalid("snapshot", "must be the id of a kept snapshot");
        }
        live.restorer().rollback(id);
        return ModelView.of(live);
    }

    @PostMapping("/undo")
    Restorer.Undone undo(@PathVariable String model, HttpServletRequest request) throws IOException {
        LiveModel live = engine.model(model);
        var options = new Options(bodies.document(request));
        boolean dryRun = options.flag("dryRun", false);
        long versions =
                Stream.of("afterVersion", "throughVersion").filter(options::has).count();
        long times = Stream.of("from", "to").filter(options::has).count();
        options.finish();
        if (versions + times != 2 || versions == 1) {
            throw new InvalidInputException("name the range by afterVersion and throughVersion, or by from and to");
        }
        EventRange range = times == 0
                ? new EventRange(
                        false,
                        options.whole("afterVersion", 0, 0, MAX_VERSION),
                        options.whole("throughVersion", 0, 0, MAX_VERSION))
                : new EventRange(true, time(options, "from") - 1, time(options, "to"));
        if (range.through() <= range.after()) {
            throw options.invalid(times == 0 ? "throughVersion" : "to", "must come after the range's start");
        }
        return live.restorer().undo(range, dryRun);
    }

    private static long time(Options options, String key) {
        try {
            return Math.max(
                    0,
                    OffsetDateTime.parse(options.raw(key, "").toString())
                            .toInstant()
                            .toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw options.invalid(key, "must be a time with its zone, such as 2030-01-31T14:00:00Z");
        }
    }
}
