package dev.regretless.server.metrics;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.feature.FieldNames;
import dev.regretless.input.Options;
import dev.regretless.input.Refusal;
import dev.regretless.measure.TopTenth;
import dev.regretless.measure.anomaly.Anomaly;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.measure.anomaly.SegmentValue;
import dev.regretless.measure.field.FieldReport;
import dev.regretless.server.http.Profiles;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * The series that come from a model's monitor. Which of them exist changes with the traffic, so they are worked out at
 * each scrape, and their number is bounded.
 */
@Component
@Profile(Profiles.LEARNS)
final class MonitorMetrics implements MultiCollector {
    /** For each segmented field, this many of the heaviest values have series, and as many of the flagged ones. */
    private static final int VALUES = 10;

    /** This many fields have a series, the flagged ones first. */
    private static final int FIELDS = 20;

    private final Engine engine;

    private enum Series {
        TOP_CALIBRATION("Predicted over observed clicks in the top tenth of the recent scores"),
        TOP_PREDICTED_CLICKS("The predicted clicks that this rests on"),
        ANOMALY_START_SECONDS(
                "When the anomaly of this kind began that is neither undone, accepted nor 30 minutes over, or 0"),
        ANOMALY_END_SECONDS("When it ended, or has reached so far"),
        SEGMENT_FAULT("1 while a value of a segmented field is flagged"),
        SEGMENT_SURPRISE("How unlikely a value's recent clicks are, in nats"),
        SEGMENT_CLICK_RATE("A value's click rate: recent, predicted and earlier"),
        FIELD_FAULT("1 while a field is flagged"),
        FIELDS_FLAGGED("How many fields are flagged");

        private final String help;

        Series(String help) {
            this.help = help;
        }
    }

    /** The values of one scrape. Two texts that are shown alike give one series. */
    private static final class Scrape {
        final Map<Series, Map<Labels, Double>> values = new EnumMap<>(Series.class);

        void add(Series series, Labels labels, double value) {
            values.computeIfAbsent(series, none -> new LinkedHashMap<>()).putIfAbsent(labels, value);
        }
    }

    MonitorMetrics(Engine engine, ObjectProvider<PrometheusRegistry> registry) {
        this.engine = engine;

        registry.ifAvailable(prometheus -> prometheus.register(this));
    }

    @Override
    @SuppressWarnings("EmptyCatch")
    public MetricSnapshots collect() {
        var scrape = new Scrape();
        for (LiveModel live : engine.models()) {
            try {
                Labels model = Labels.of("model", live.name());
                addFields(scrape, model, live.auditFields().fields());
                live.monitor().recent().ifPresent(recent -> addTop(scrape, model, recent.top()));
                addAnomalies(scrape, model, live.monitor().currentAnomalies());
                for (String field : live.model().status().settings().segments()) {
                    addSegment(scrape, model, field, live.monitor().values(field));
                }
            } catch (Refusal notServing) {
                // A model that cannot serve has none of these series.
            }
        }
        MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
        scrape.values.forEach((series, points) -> {
            GaugeSnapshot.Builder gauge = GaugeSnapshot.builder()
                    .name("regretless_" + series.name().toLowerCase(Locale.ROOT))
                    .help(series.help);
            points.forEach(
                    (labels, value) -> gauge.dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null)));
            snapshots.metricSnapshot(gauge.build());
        });
        return snapshots.build();
    }

    private static void addTop(Scrape scrape, Labels model, TopTenth.Clicks top) {
        scrape.add(Series.TOP_CALIBRATION, model, top.predicted() / top.observed());
        scrape.add(Series.TOP_PREDICTED_CLICKS, model, top.predicted());
    }

    private static void addAnomalies(Scrape scrape, Labels model, List<Anomaly> current) {
        // Missing clicks have series and an alert of their own.
        for (Anomaly.Kind kind : EnumSet.complementOf(EnumSet.of(Anomaly.Kind.CLICKS_MISSING))) {
            Optional<Period> latest = current.stream()
                    .filter(it -> it.kind() == kind)
                    .map(Anomaly::period)
                    .reduce((older, newer) -> newer);
            Labels labels = model.add("kind", Options.spelling(kind));
            scrape.add(
                    Series.ANOMALY_START_SECONDS,
                    labels,
                    latest.map(it -> it.from() / 1000.0).orElse(0.0));
            scrape.add(
                    Series.ANOMALY_END_SECONDS,
                    labels,
                    latest.map(it -> it.to() / 1000.0).orElse(0.0));
        }
    }

    private static void addSegment(Scrape scrape, Labels model, String field, List<SegmentValue> values) {
        Stream<SegmentValue> flagged =
                values.stream().filter(SegmentValue::isFlagged).limit(VALUES);
        Stream<SegmentValue> heaviest = values.stream()
                .sorted(Comparator.comparingDouble(SegmentValue::share).reversed())
                .limit(VALUES);
        Stream.concat(flagged, heaviest).forEach(value -> {
            Labels labels = model.add("field", FieldNames.shown(field)).add("value", value.value());
            scrape.add(
                    Series.SEGMENT_FAULT,
                    labels.add("status", Options.spelling(value.status())),
                    value.isFlagged() ? 1 : 0);
            scrape.add(Series.SEGMENT_SURPRISE, labels, value.surprise());
            scrape.add(
                    Series.SEGMENT_CLICK_RATE,
                    labels.add("of", "recent"),
                    value.recent().rate());
            scrape.add(
                    Series.SEGMENT_CLICK_RATE,
                    labels.add("of", "predicted"),
                    value.recent().predictedClicks() / value.recent().weight());
            scrape.add(
                    Series.SEGMENT_CLICK_RATE,
                    labels.add("of", "earlier"),
                    value.earlier().clicks() / value.earlier().weight());
        });
    }

    private static void addFields(Scrape scrape, Labels model, List<FieldReport> fields) {
        scrape.add(Series.FIELDS_FLAGGED, model, (double)
                fields.stream().filter(FieldReport::isFlagged).count());
        fields.stream()
                .limit(FIELDS)
                .forEach(field -> scrape.add(
                        Series.FIELD_FAULT,
                        model.add("field", field.name()).add("status", Options.spelling(field.status())),
                        field.isFlagged() ? 1 : 0));
    }
}
