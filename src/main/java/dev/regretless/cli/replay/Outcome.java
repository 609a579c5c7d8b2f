package dev.regretless.cli.replay;

import dev.regretless.cli.plot.Plot;
import dev.regretless.error.UserText;
import dev.regretless.format.Json;
import dev.regretless.model.Summary;
import dev.regretless.server.wire.InteractionsView;
import dev.regretless.server.wire.LabelOrderView;
import dev.regretless.server.wire.RegretView;
import dev.regretless.server.wire.SummaryView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one learner did.
 *
 * @param influence how much each field moves the logit; empty unless a report was asked for
 */
public record Outcome(String learner, SummaryView summary, Map<String, Double> influence) {
    Outcome(String learner, Summary summary, Map<String, Double> influence) {
        this(learner, SummaryView.of(summary), influence);
    }

    /** Returns the summary as JSON if there is one learner, and otherwise an object of summaries by learner name. */
    public static String json(List<Outcome> outcomes) {
        var byLearner = new LinkedHashMap<String, SummaryView>();
        outcomes.forEach(outcome -> byLearner.put(outcome.learner, outcome.summary));
        return Json.write(outcomes.size() == 1 ? outcomes.get(0).summary : byLearner);
    }

    /** The warnings about the figures. Learners that saw the same rows share them. */
    public static List<String> warnings(List<Outcome> outcomes) {
        return outcomes.stream()
                .flatMap(outcome -> Stream.ofNullable(outcome.summary.labelOrder()))
                .flatMap(order -> Stream.ofNullable(order.warning()))
                .map(UserText::printable)
                .distinct()
                .toList();
    }

    public static String text(List<Outcome> outcomes) {
        List<List<String>> rows = table(outcomes);
        int[] widths = IntStream.rangeClosed(0, outcomes.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column ->
                                String.format("%" + (column == 0 ? "-" : "") + widths[column] + "s", row.get(column)))
                        .collect(Collectors.joining("   ")))
                .collect(Collectors.joining(System.lineSeparator()));
    }

    /** A row for each figure that any learner has, and a column for each learner. */
    static List<List<String>> table(List<Outcome> outcomes) {
        var rows = new ArrayList<List<String>>();
        rows.add(Stream.concat(Stream.of("Learner"), outcomes.stream().map(Outcome::learner))
                .toList());
        List<Map<String, String>> columns =
                outcomes.stream().map(Outcome::figures).toList();
        columns.stream()
                .flatMap(column -> column.keySet().stream())
                .distinct()
                .forEach(figure -> rows.add(Stream.concat(
                                Stream.of(figure), columns.stream().map(column -> column.getOrDefault(figure, "-")))
                        .toList()));
        return rows;
    }

    private Map<String, String> figures() {
        var figures = new LinkedHashMap<String, String>();
        figures.put("Examples", show("%,d", summary.examples()));
        figures.put("Clicks", show("%,d", summary.clicks()));
        LabelOrderView order = summary.labelOrder();
        if (order != null && order.warning() != null) {
            figures.put("Grouped by label, so the figures mislead", show("%.0f%%", Math.ceil(100 * order.share())));
        }
        figures.put("Log loss (nats)", show("%.6f", summary.logLoss()));
        figures.put("Normalised entropy (constant rate = 1)", show("%.4f", summary.normalizedEntropy()));
        figures.put("AUC", show("%.4f", summary.auc()));
        figures.put("Calibration (predicted / observed)", show("%.3f", summary.calibration()));
        figures.put("Features", show("%,d", summary.features()));
        RegretView regret = summary.regret();
        figures.put("Regret to the best constant rate", show("%,.1f", regret.constant()));
        RegretView.Window window = regret.window();
        if (window != null) {
            figures.put(
                    "Regret over the last " + show("%,d", window.examples()) + ", radius "
                            + Plot.number(window.radius()),
                    interval(window.lower(), window.upper()));
        }
        RegretView.Lifetime lifetime = regret.lifetime();
        if (lifetime != null) {
            figures.put(
                    "Lifetime regret, radius " + Plot.number(lifetime.radius()),
                    interval(lifetime.lower(), lifetime.upper()));
        }
        if (regret.bound() != null) {
            figures.put("The theorem's bound", show("%,.1f", regret.bound()));
        }
        InteractionsView found = summary.interactions();
        if (found != null) {
            figures.put("Crosses found", show("%,d", found.crosses().size()));
            found.crosses()
                    .forEach(cross -> figures.put(
                            "Gain of " + UserText.printable(String.join(" x ", cross.fields())) + " (nats)",
                            show("%.6f", cross.gain())));
            figures.put(
                    "Gain of the factors (nats)",
                    found.factors().active() ? show("%.6f", found.factors().gain()) : "not in use");
        }
        return figures;
    }

    private static String interval(double lower, double upper) {
        return show("%,.2f", Math.floor(lower * 100) / 100) + " to " + show("%,.2f", Math.ceil(upper * 100) / 100);
    }

    private static String show(String format, @Nullable Object figure) {
        return figure == null ? "-" : String.format(Locale.ROOT, format, figure);
    }
}
