package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.input.Options;
import dev.regretless.model.monitor.Monitor;
import java.time.Instant;
import java.util.List;

/** A model's meters over time, with what operators did and what looks wrong. Each list is oldest first. */
public record HistoryView(
        List<PeriodView> minutes, List<PeriodView> hours, List<ActionView> actions, List<AnomalyView> anomalies) {
    /** The JSON form of an {@link Action}. */
    public record ActionView(Instant time, long version, String action, String detail) {}

    /** The JSON form of an {@link Anomaly}. The members of {@code period} appear directly in it. */
    public record AnomalyView(
            String kind,
            @JsonUnwrapped PeriodView period,
            ScoresView usual,
            boolean ongoing,
            boolean accepted,
            double undoneShare) {}

    public static HistoryView of(Monitor.Report report) {
        return new HistoryView(
                report.minutes().stream().map(PeriodView::of).toList(),
                report.hours().stream().map(PeriodView::of).toList(),
                report.actions().stream()
                        .map(it ->
                                new ActionView(Instant.ofEpochMilli(it.time()), it.version(), it.action(), it.detail()))
                        .toList(),
                report.anomalies().stream()
                        .map(it -> new AnomalyView(
                                Options.spelling(it.kind()),
                                PeriodView.of(it.period(), it.undone()),
                                ScoresView.of(it.usual()),
                                it.ongoing(),
                                it.accepted(),
                                it.undoneShare()))
                        .toList());
    }
}
