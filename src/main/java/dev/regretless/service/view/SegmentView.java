package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.engine.LiveModel;
import dev.regretless.input.Options;
import dev.regretless.measure.ScoreSums;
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
            @Nullable Double earlierClickRate,
            @Nullable Double heldClickShare) {}

    public static SegmentView of(LiveModel live, String field) {
        return new SegmentView(
                field,
                live.monitor().values(field).stream()
                        .map(it -> new Value(
                                it.value(),
                                Options.spelling(it.status()),
                                it.surprise(),
                                it.share(),
                                Instant.ofEpochMilli(it.since()),
                                ScoresView.of(it.recent()),
                                ScoreSums.ratio(
                                        it.earlier().clicks(), it.earlier().weight()),
                                it.heldClickShare()))
                        .toList());
    }
}
