package dev.regretless.server.controller;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Field;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.view.FieldsView;
import dev.regretless.service.view.HistoryView;
import dev.regretless.service.view.SegmentView;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes for a model's history, segments and fields. */
@RestController
@Profile(Profiles.LEARNS)
@RequestMapping("/v1/models/{model}")
class MonitorController {
    private final Engine engine;

    MonitorController(Engine engine) {
        this.engine = engine;
    }

    @GetMapping("/history")
    HistoryView history(
            @PathVariable String model,
            @RequestParam(defaultValue = "") String from,
            @RequestParam(defaultValue = "") String to) {
        LiveModel live = engine.model(model);
        long start = time("from", from, 0);
        long end = time("to", to, Long.MAX_VALUE);
        if (end < start) {
            throw new InvalidInputException("to", "must not come before 'from'");
        }
        // While the model is being recovered, its history is incomplete.
        live.requireServing();
        return HistoryView.of(live.monitor().report(start, end));
    }

    @GetMapping("/segments")
    List<SegmentView> segments(@PathVariable String model) {
        LiveModel live = engine.model(model);
        return live.model().status().settings().segments().stream()
                .map(field -> SegmentView.of(live, field))
                .toList();
    }

    @GetMapping("/segments/{field}")
    SegmentView segment(@PathVariable String model, @PathVariable String field) {
        return segments(model).stream()
                .filter(segment -> Field.fold(segment.field()).equals(Field.fold(field)))
                .findAny()
                .orElseThrow(() -> new Refusal(
                        Reason.NOT_FOUND,
                        UserText.quote(field) + " is not in the model's setting 'segments'; add it with PATCH"));
    }

    @GetMapping("/fields")
    FieldsView fields(@PathVariable String model) {
        return FieldsView.of(engine.model(model).auditFields());
    }

    /** A plus that was not escaped has become a space, so one before an offset is put back. */
    private static long time(String key, String text, long absent) {
        return text.isEmpty() ? absent : EventTimes.USUAL.anyTime(key, text.replaceFirst("(T\\S+) (\\d)", "$1+$2"));
    }
}
