package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.input.Options;
import dev.regretless.model.Summary;
import dev.regretless.service.MonitorService;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The heaviest values of one field, the most surprising first. */
public record SegmentView(String field, List<Value> values) {
    /** The JSON form of a {@link SegmentValue}. The members of {@code recent} appear directly in it. */
    public record Value(
            String value,
            String status,
            double surprise,
            double share,
            Instant since,
            @JsonUnwrapped ScoresView recent,
            @Nullable Double earlierClickRate) {}

    public static SegmentView of(MonitorService.SegmentReport report) {
        return new SegmentView(
                report.field(),
                report.values().stream()
                        .map(it -> new Value(
                                it.value(),
                                Options.spelling(it.status()),
                                it.surprise(),
                                it.share(),
                                Instant.ofEpochMilli(it.since()),
                                ScoresView.of(it.recent()),
                                Summary.ratio(
                                        it.earlier().clicks(), it.earlier().weight())))
                        .toList());
    }
}
