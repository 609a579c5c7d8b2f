package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Field;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.measure.anomaly.SegmentValue;
import dev.regretless.model.Model;
import dev.regretless.model.monitor.FieldAudit;
import dev.regretless.model.monitor.Monitor;
import java.util.List;
import java.util.stream.Stream;

/** Shows when something went wrong with a model, in which segment, and in which field. */
public final class MonitorService {
    /** The values of one segmented field, the most surprising first. */
    public record SegmentReport(String field, List<SegmentValue> values) {}

    /** Returns the part of the history between two times, in epoch milliseconds. */
    public Monitor.Report history(LiveModel live, long from, long to) {
        if (to < from) {
            throw new InvalidInputException("to", "must not come before 'from'");
        }
        // It refuses while the model is being recovered, when its history is incomplete.
        live.model();
        return live.monitor().report(from, to);
    }

    public List<SegmentReport> segments(LiveModel live) {
        return fields(live)
                .map(field -> new SegmentReport(field, live.monitor().values(field)))
                .toList();
    }

    public SegmentReport segment(LiveModel live, String name) {
        return fields(live)
                .filter(field -> Field.fold(field).equals(Field.fold(name)))
                .findAny()
                .map(field -> new SegmentReport(field, live.monitor().values(field)))
                .orElseThrow(() -> new Refusal(
                        Reason.NOT_FOUND,
                        UserText.quote(name) + " is not in the model's setting 'segments'; add it with PATCH"));
    }

    public FieldAudit audit(LiveModel live) {
        Model model = live.model();
        return new FieldAudit(
                live.askedFields().read(model.status().settings().features()), model.learnedFields(), model.status());
    }

    private static Stream<String> fields(LiveModel live) {
        return live.model().status().settings().segments().stream();
    }
}
