package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.cli.plot.Plot;
import dev.regretless.feature.Example;
import java.time.Duration;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The charts of a replay's report. */
final class Charts {
    private static final int MIN_BIN_CLICKS = 5;
    private static final int STRETCHES = 25;
    private static final String BASELINE = "baseline";
    private static final String CONSTANT = "constant rate";

    private Charts() {}

    /** Returns the log loss in each stretch of the rows, against their time if they have one. */
    static Plot lossByStretch(Map<String, Scorecard> cards) {
        List<Scorecard.Point> first = cards.values().iterator().next().curve();
        long start = first.isEmpty() ? Example.NO_TIME : first.get(0).time();
        long span = first.isEmpty() ? 0 : first.get(first.size() - 1).time() - start;
        boolean timed = start != Example.NO_TIME && span > 0;
        Duration unit = span > Duration.ofDays(3).toMillis() ? Duration.ofDays(1) : Duration.ofHours(1);
        String axis = (unit.toDays() == 1 ? "days" : "hours") + " from " + Instant.ofEpochSecond(start / 1000);
        var plot = new Plot(
                timed ? "Log loss over time" : "Log loss along the rows",
                Plot.Axis.linear(timed ? axis : "examples"),
                Plot.Axis.linear("nats"));
        cards.forEach((name, card) -> {
            List<Scorecard.Point> curve = card.curve();
            var before = new Scorecard.Point(0, start, 0, 0, 0);
            for (int stretch = 1, count = Math.min(STRETCHES, curve.size()); stretch <= count; stretch++) {
                Scorecard.Point at = curve.get(stretch * curve.size() / count - 1);
                plot.add(
                        name,
                        timed ? (double) (at.time() - start) / (double) unit.toMillis() : (double) at.examples(),
                        (at.loss() - before.loss()) / (at.weight() - before.weight()));
                before = at;
            }
        });
        return plot;
    }

    static Plot learningCurve(Map<String, Scorecard> cards) {
        var plot = new Plot("Log loss so far", Plot.Axis.linear("examples"), Plot.Axis.linear("nats"));
        cards.forEach((name, card) ->
                settled(card).forEach(at -> plot.add(name, (double) at.examples(), at.loss() / at.weight())));
        settled(cards.values().iterator().next())
                .forEach(at -> plot.addGuide(CONSTANT, (double) at.examples(), at.constantLoss() / at.weight()));
        return plot;
    }

    /** The first points swing widely, and would flatten the rest. */
    private static Stream<Scorecard.Point> settled(Scorecard card) {
        return card.curve().stream().skip(card.curve().size() / 20);
    }

    static Plot calibration(Map<String, Scorecard> cards) {
        var plot = new Plot(
                "Calibration",
                Plot.Axis.logarithmic("predicted click rate"),
                Plot.Axis.logarithmic("observed click rate"));
        var rates = new DoubleSummaryStatistics();
        cards.forEach((name, card) -> card.tally().bins().stream()
                .filter(bin -> bin.clicks() >= MIN_BIN_CLICKS)
                .forEach(bin -> {
                    plot.add(name, bin.predictedClicks() / bin.examples(), bin.clicks() / bin.examples());
                    rates.accept(bin.predictedClicks() / bin.examples());
                }));
        DoubleStream.of(rates.getMin(), rates.getMax()).forEach(rate -> plot.addGuide("perfect", rate, rate));
        return plot;
    }

    static Plot regret(Map<String, Scorecard> cards) {
        var plot = new Plot("Regret to the best constant rate", Plot.Axis.linear("examples"), Plot.Axis.linear("nats"));
        cards.forEach((name, card) ->
                card.curve().forEach(at -> plot.add(name, (double) at.examples(), at.loss() - at.constantLoss())));
        return plot;
    }

    /** Returns each learner's meters on the test rows or on the others, and the baseline's where those are judged. */
    static Map<String, Scorecard> cards(Replay replay, boolean test) {
        var cards = new LinkedHashMap<String, Scorecard>();
        replay.runs()
                .forEach(run ->
                        cards.put(run.name(), test ? run.test() : requireNonNullElse(run.warm(), run.training())));
        if (replay.plan().baseline() != null && test == replay.plan().hasTest()) {
            cards.put(BASELINE, replay.runs().get(0).judgement().baselineCard());
        }
        return cards;
    }
}
