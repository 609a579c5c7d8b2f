package dev.regretless.server.metrics;

import dev.regretless.engine.LiveModel;
import dev.regretless.error.Refusal;
import dev.regretless.measure.PairedDifference;
import dev.regretless.model.ChallengerStatus;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The series of one model's challengers, which come and go while the model exists. It is not thread-safe. */
final class ChallengerMetrics {
    private final LiveModel model;
    private MeterGroup group;
    private List<String> names = List.of();

    ChallengerMetrics(LiveModel model, MeterGroup group) {
        this.model = model;
        this.group = group;
    }

    /** Adds the series of new challengers, and removes those of challengers that have gone. */
    void follow() {
        List<String> current;
        try {
            current = challengers().map(ChallengerStatus::name).toList();
        } catch (Refusal notServing) {
            return;
        }
        if (!current.equals(names)) {
            group.remove();
            group = group.sibling();
            names = current;
            for (String name : names) {
                addDifference(name, "mean", PairedDifference.Interval::mean);
                addDifference(name, "lower", PairedDifference.Interval::lower);
                addDifference(name, "upper", PairedDifference.Interval::upper);
            }
        }
    }

    void remove() {
        group.remove();
    }

    private void addDifference(String name, String estimate, ToDoubleFunction<PairedDifference.Interval> part) {
        group.gauge(
                "challenger.difference",
                "A challenger's mean log loss less the serving learner's",
                () -> model.health().serving() ? difference(name, part) : Double.NaN,
                "challenger",
                name,
                "estimate",
                estimate);
    }

    private double difference(String name, ToDoubleFunction<PairedDifference.Interval> part) {
        return challengers()
                .filter(challenger -> challenger.name().equals(name))
                .flatMap(challenger -> Stream.ofNullable(challenger.standing().difference()))
                .mapToDouble(part)
                .findAny()
                .orElse(Double.NaN);
    }

    private Stream<ChallengerStatus> challengers() {
        return model.model().status().challengers().stream();
    }
}
