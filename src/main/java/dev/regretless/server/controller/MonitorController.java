package dev.regretless.server.controller;

import dev.regretless.feature.EventTimes;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.ModelService;
import dev.regretless.service.MonitorService;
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
    private final ModelService models;
    private final MonitorService monitor;

    MonitorController(ModelService models, MonitorService monitor) {
        this.models = models;
        this.monitor = monitor;
    }

    @GetMapping("/history")
    HistoryView history(
            @PathVariable String model,
            @RequestParam(defaultValue = "") String from,
            @RequestParam(defaultValue = "") String to) {
        return HistoryView.of(
                monitor.history(models.find(model), time("from", from, 0), time("to", to, Long.MAX_VALUE)));
    }

    @GetMapping("/segments")
    List<SegmentView> segments(@PathVariable String model) {
        return monitor.segments(models.find(model)).stream()
                .map(SegmentView::of)
                .toList();
    }

    @GetMapping("/segments/{field}")
    SegmentView segment(@PathVariable String model, @PathVariable String field) {
        return SegmentView.of(monitor.segment(models.find(model), field));
    }

    @GetMapping("/fields")
    FieldsView fields(@PathVariable String model) {
        return FieldsView.of(monitor.audit(models.find(model)));
    }

    /** A plus that was not escaped has become a space, so one before an offset is put back. */
    private static long time(String key, String text, long absent) {
        return text.isEmpty() ? absent : EventTimes.parse(key, text.replaceFirst("(T\\S+) (\\d)", "$1+$2"));
    }
}
