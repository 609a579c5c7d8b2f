package dev.regretless.server.metrics;

import dev.regretless.engine.LiveModel;
import dev.regretless.engine.SourceCondition;
import dev.regretless.input.Options;
import dev.regretless.predict.SourceSettings;
import dev.regretless.service.view.SourceView;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The series of one model's sources. The counts are those of the model's state, so every pod has the same. */
record SourceMetrics(LiveModel model) {
    ChangingMetrics<SourceSettings> in(MeterGroup group) {
        return new ChangingMetrics<>(
                group, () -> model.model().status().settings().sources(), this::add);
    }

    private void add(MeterGroup group, SourceSettings source) {
        String[] labels = {"connection", source.connection(), "topic", source.topic()};
        group.gauge("source.lag.messages", "Offsets that are unread", figure(source, it -> (double) it.lag()), labels);
        group.gauge(
                "source.lag.seconds",
                "How long ago the oldest waiting message happened",
                figure(source, it -> it.lagSeconds()),
                labels);
        group.counter("source.messages", "Messages taken, good or bad", count(source, SourceView::messages), labels);
        group.counter("source.skipped", "Bad messages passed over", count(source, SourceView::skipped), labels);
        group.counter(
                "source.missed",
                "Offsets that were gone before they were read",
                count(source, SourceView::missed),
                labels);
        group.gauge(
                "source.last.gap.timestamp.seconds",
                "When unread messages last turned out to be gone, or 0",
                figure(
                        source,
                        it -> it.lastGapAt() == null
                                ? 0
                                : (double) it.lastGapAt().toEpochMilli() / 1000),
                labels);
        for (SourceCondition fault : SourceCondition.values()) {
            if (fault.isFault()) {
                group.gauge(
                        "source.fault",
                        "1 while a source has this fault",
                        figure(source, it -> it.status().equals(Options.spelling(fault)) ? 1 : 0),
                        Stream.concat(Stream.of(labels), Stream.of("fault", Options.spelling(fault)))
                                .toArray(String[]::new));
            }
        }
    }

    private DoubleSupplier count(SourceSettings source, ToLongFunction<SourceView> count) {
        return figure(source, it -> (double) count.applyAsLong(it));
    }

    private DoubleSupplier figure(SourceSettings source, ToDoubleFunction<SourceView> figure) {
        return () -> model.health().serving()
                ? SourceView.allOf(model).stream()
                        .filter(view -> view.connection().equals(source.connection())
                                && view.topic().equals(source.topic()))
                        .mapToDouble(figure)
                        .findAny()
                        .orElse(Double.NaN)
                : Double.NaN;
    }
}
