package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.regretless.cli.plot.Plot;
import dev.regretless.feature.FieldNames;
import dev.regretless.input.UserText;
import dev.regretless.measure.DoublyRobust;
import dev.regretless.measure.Figures;
import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.PairedDifference;
import dev.regretless.measure.regret.Regret;
import dev.regretless.service.view.ChallengerView;
import dev.regretless.service.view.InteractionsView;
import dev.regretless.service.view.SummaryView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A replay's figures as rows of text, for the terminal and the report. The first row is the header. */
public final class Tables {
    private static final int VALUES_SHOWN = 20;

    private Tables() {}

    /** All the tables, with their columns lined up. */
    public static String text(List<Outcome> outcomes) {
        return Stream.of(summary(outcomes), breakdown(outcomes))
                .filter(rows -> !rows.isEmpty())
                .map(Tables::lineUp)
                .collect(Collectors.joining(System.lineSeparator().repeat(2)));
    }

    private static String lineUp(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> String.format(
                                "%" + (column == 0 ? "-" : "") + Math.max(1, widths[column]) + "s", row.get(column)))
                        .collect(Collectors.joining("   ")))
                .collect(Collectors.joining(System.lineSeparator()));
    }

    /** A row for each figure that any learner has, and a column for each learner. */
    static List<List<String>> summary(List<Outcome> outcomes) {
        var rows = new ArrayList<List<String>>();
        rows.add(Stream.concat(Stream.of("Learner"), outcomes.stream().map(Outcome::learner))
                .toList());
        List<Map<String, String>> columns =
                outcomes.stream().map(outcome -> figures(outcome.result())).toList();
        columns.stream()
                .flatMap(column -> column.keySet().stream())
                .distinct()
                .forEach(figure -> rows.add(Stream.concat(
                                Stream.of(figure), columns.stream().map(column -> column.getOrDefault(figure, "-")))
                        .toList()));
        return rows;
    }

    /** A row for each of the largest values, or none at all if no breakdown was asked for. */
    static List<List<String>> breakdown(List<Outcome> outcomes) {
        Outcome.Breakdown first = outcomes.get(0).result().by();
        if (first == null) {
            return List.of();
        }
        boolean hasBaseline = outcomes.get(0).result().baseline() != null;
        var header = new ArrayList<>(List.of(UserText.printable(first.field()), "Examples", "Clicks"));
        outcomes.forEach(outcome -> Stream.of("Log loss", "AUC", "Calibration")
                .forEach(figure -> header.add(figure + (outcomes.size() == 1 ? "" : ", " + outcome.learner()))));
        header.addAll(hasBaseline ? List.of("Log loss, baseline") : List.of());
        var rows = new ArrayList<List<String>>(List.of(header));
        for (int at = 0; at < Math.min(VALUES_SHOWN, first.values().size()); at++) {
            Judgement.Group group = first.values().get(at);
            var row = new ArrayList<>(List.of(
                    group.value().isEmpty() ? "(no value)" : FieldNames.shown(group.value()),
                    show("%,d", group.figures().examples()),
                    show("%,d", group.figures().clicks())));
            for (Outcome outcome : outcomes) {
                Figures own =
                        requireNonNull(outcome.result().by()).values().get(at).figures();
                row.addAll(
                        List.of(show("%.6f", own.logLoss()), show("%.4f", own.auc()), show("%.3f", own.calibration())));
            }
            row.addAll(hasBaseline ? List.of(show("%.6f", group.baselineLogLoss())) : List.of());
            rows.add(row);
        }
        if (first.values().size() > VALUES_SHOWN) {
            rows.add(Stream.concat(
                            Stream.of("(" + (first.values().size() - VALUES_SHOWN) + " more in --json)"),
                            Collections.nCopies(header.size() - 1, "").stream())
                    .toList());
        }
        return rows;
    }

    private static Map<String, String> figures(Outcome.Result result) {
        var figures = new LinkedHashMap<String, String>();
        if (result.test() == null || result.summary().examples() > 0) {
            figures.put(
                    "Labels came",
                    result.delaySeconds() == 0
                            ? "at once"
                            : Durations.show(Math.round(1000 * result.delaySeconds())) + " late");
            figures.putAll(training(result.summary()));
        }
        if (result.onceWarm() != null) {
            figures.put("Once warm: examples", show("%,d", result.onceWarm().examples()));
            add(figures, "Once warm: ", result.onceWarm());
        }
        if (result.test() != null) {
            figures.put("Test: examples", show("%,d", result.test().examples()));
            figures.put("Test: clicks", show("%,d", result.test().clicks()));
            add(figures, "Test: ", result.test());
        }
        if (result.valueCalibration() != null) {
            figures.put("Value (predicted / observed)", show("%.3f", result.valueCalibration()));
        }
        if (result.offPolicy() != null) {
            add(figures, result.offPolicy());
        }
        Judgement.Baseline baseline = result.baseline();
        if (baseline != null) {
            add(figures, "Baseline: ", baseline.figures());
            add(figures, "the baseline", baseline.comparison());
        }
        if (result.againstFirst() != null) {
            add(figures, "the first learner", result.againstFirst());
        }
        return figures;
    }

    private static void add(Map<String, String> into, String other, Judgement.Comparison comparison) {
        PairedDifference.Interval whole = comparison.difference();
        ChallengerView.AfterWarmUp later = comparison.afterWarmUp();
        if (whole != null) {
            into.put("Difference from " + other + " (nats)", show("%+.6f", whole.mean()));
            into.put(
                    "Its 95% interval, from " + other,
                    show("%+.6f", whole.lower()) + " to " + show("%+.6f", whole.upper()));
        }
        if (later != null) {
            into.put(
                    "The last " + show("%,d", later.examples()) + ", from " + other,
                    show("%+.6f", later.lower()) + " to " + show("%+.6f", later.upper()));
        }
        into.put("Against " + other, comparison.verdict());
    }

    private static void add(Map<String, String> into, String prefix, Figures figures) {
        into.put(prefix + "log loss (nats)", show("%.6f", figures.logLoss()));
        into.put(prefix + "normalised entropy", show("%.4f", figures.normalizedEntropy()));
        into.put(prefix + "AUC", show("%.4f", figures.auc()));
        into.put(prefix + "calibration", show("%.3f", figures.calibration()));
        into.put(prefix + "calibration of the top tenth", show("%.3f", figures.topCalibration()));
    }

    private static void add(Map<String, String> into, DoublyRobust.Estimate own) {
        boolean supported = own.unsupported() == null;
        into.put("Click rate of the log", show("%.5f", own.loggedClickRate()));
        into.put("Own choices: click rate", supported ? show("%.5f", own.clickRate()) : "not supported");
        into.put(
                "Own choices: 95% interval",
                supported ? show("%.5f", own.lower()) + " to " + show("%.5f", own.upper()) : "-");
        into.put("Own choices: effective sample size", show("%,.0f", own.effectiveSampleSize()));
    }

    private static Map<String, String> training(SummaryView summary) {
        var figures = new LinkedHashMap<String, String>();
        figures.put("Examples", show("%,d", summary.examples()));
        figures.put("Clicks", show("%,d", summary.clicks()));
        LabelOrder.Status order = summary.labelOrder();
        if (order != null && order.warning() != null) {
            figures.put("Grouped by label, so the figures mislead", show("%.0f%%", Math.ceil(100 * order.share())));
        }
        figures.put("Log loss (nats)", show("%.6f", summary.logLoss()));
        figures.put("Normalised entropy (constant rate = 1)", show("%.4f", summary.normalizedEntropy()));
        figures.put("AUC", show("%.4f", summary.auc()));
        figures.put("Calibration (predicted / observed)", show("%.3f", summary.calibration()));
        figures.put("Calibration of the top tenth", show("%.3f", summary.topCalibration()));
        figures.put("Features", show("%,d", summary.features()));
        Regret regret = summary.regret();
        figures.put("Regret to the best constant rate", show("%,.1f", regret.constant()));
        Regret.Window window = regret.window();
        if (window != null) {
            figures.put(
                    "Regret over the last " + show("%,d", window.examples()) + ", radius "
                            + Plot.number(window.radius()),
                    interval(window.lower(), window.upper()));
        }
        Regret.Lifetime lifetime = regret.lifetime();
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
            found.recency()
                    .tracks()
                    .forEach(track -> figures.put(
                            "Gain of the recency of " + UserText.printable(String.join(" x ", track.fields()))
                                    + " (nats)",
                            show("%.6f", track.gain())));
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
