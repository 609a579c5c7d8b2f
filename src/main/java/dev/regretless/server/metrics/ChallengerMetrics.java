package dev.regretless.server.metrics;

import dev.regretless.engine.LiveModel;
import dev.regretless.measure.PairedDifference;
import dev.regretless.model.ChallengerStatus;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The series of one model's challengers. */
record ChallengerMetrics(LiveModel model) {
    ChangingMetrics<String> in(MeterGroup group) {
        return new ChangingMetrics<>(
                group, () -> challengers().map(ChallengerStatus::name).toList(), this::add);
    }

    private void add(MeterGroup group, String name) {
        addDifference(group, name, "mean", PairedDifference.Interval::mean);
        addDifference(group, name, "lower", PairedDifference.Interval::lower);
        addDifference(group, name, "upper", PairedDifference.Interval::upper);
    }

    private void addDifference(
            MeterGroup group, String name, String estimate, ToDoubleFunction<PairedDifference.Interval> part) {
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
