package dev.regretless.server.metrics;

import dev.regretless.engine.LiveModel;
import dev.regretless.measure.ArmStanding;
import dev.regretless.measure.PairedDifference;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The series of the arms of one model's live test. They are gauges, since a new test starts them from 0. */
record ArmMetrics(LiveModel model) {

    ChangingMetrics<String> in(MeterGroup group) {
        return new ChangingMetrics<>(group, () -> arms().map(ArmStanding::name).toList(), this::add);
    }

    private void add(MeterGroup group, String name) {
        BiFunction<ArmStanding, ToDoubleFunction<PairedDifference.Interval>, Double> difference =
                (arm, part) -> arm.difference() == null ? Double.NaN : part.applyAsDouble(arm.difference());
        add(group, name, "share", "The share of units that an arm serves", ArmStanding::share);
        add(group, name, "impressions", "An arm's impressions in this test", ArmStanding::impressions);
        add(group, name, "clicks", "An arm's clicks in this test", ArmStanding::clicks);
        add(group, name, "earnings", "The bids of an arm's clicks in this test", ArmStanding::earnings);
        add(
                group,
                name,
                "split.fault",
                "1 if an arm's impressions do not match its share",
                arm -> arm.splitFault() == null ? 0 : 1);
        Map.<String, ToDoubleFunction<PairedDifference.Interval>>of(
                        "mean", PairedDifference.Interval::mean,
                        "lower", PairedDifference.Interval::lower,
                        "upper", PairedDifference.Interval::upper)
                .forEach((estimate, part) -> group.gauge(
                        "arm.difference",
                        "An arm's earnings for each unit less those of the serving arm",
                        () -> figure(name, arm -> difference.apply(arm, part)),
                        "arm",
                        name,
                        "estimate",
                        estimate));
    }

    private void add(MeterGroup group, String name, String series, String help, ToDoubleFunction<ArmStanding> figure) {
        group.gauge("arm." + series, help, () -> figure(name, figure), "arm", name);
    }

    private double figure(String name, ToDoubleFunction<ArmStanding> figure) {
        return arms().filter(arm -> model.health().serving() && arm.name().equals(name))
                .mapToDouble(figure)
                .findAny()
                .orElse(Double.NaN);
    }

    private Stream<ArmStanding> arms() {
        return model.model().status().arms().stream();
    }
}
