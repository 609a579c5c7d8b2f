package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.cli.plot.Plot;
import dev.regretless.server.wire.InteractionsView;
import dev.regretless.server.wire.SummaryView;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One self-contained HTML page about a replay. It has no script and loads nothing. */
public record Report(List<String> files, List<Outcome> outcomes, List<LearnerRun> runs, List<String> warnings) {
    private static final int FIELDS_SHOWN = 15;
    private static final int MIN_BIN_CLICKS = 5;

    @SuppressWarnings("InlineFormatString")
    private static final String PAGE = """
            <!doctype html>
            <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Regretless replay</title>
            <style>
            body { font: 16px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
            table { border-collapse: collapse; } svg { max-width: 100%%; height: auto; }
            td, th { padding: .2rem .8rem; border-bottom: 1px solid #ddd; text-align: right; }
            td:first-child, th:first-child { text-align: left; overflow-wrap: anywhere; }
            meter { width: 14rem; } .warning { background: #fff4d6; padding: .5rem 1rem; }
            </style></head><body>
            <h1>Replay of %s</h1>
            <p>Each row was scored before it was learned, so for rows in the order of time these figures are those of
            live traffic.</p>
            %s%s
            <h2>Learning curve and calibration</h2>
            <p>A lower loss is better. A calibrated learner lies on the diagonal.</p>%s%s
            <h2>Regret</h2>
            <p>The learner's total loss less that of the best constant rate. Below 0, the features are paying.</p>%s
            <h2>The fields that matter most to %s</h2>
            <p>How far each moves the log-odds: the standard deviation of its share, over recent rows.</p>%s%s
            </body></html>
            """;

    public String html() {
        Outcome best = Collections.min(
                outcomes,
                Comparator.comparingDouble(it -> requireNonNullElse(it.summary().logLoss(), 0.0)));
        return String.format(
                PAGE,
                Plot.escape(files.stream().map(file -> new File(file).getName()).collect(Collectors.joining(", "))),
                Stream.concat(Outcome.warnings(outcomes).stream(), warnings.stream())
                        .map(warning -> "<p class=\"warning\">" + Plot.escape(warning) + "</p>")
                        .collect(Collectors.joining()),
                table(Outcome.table(outcomes)),
                Plot.svg(List.of(learningCurve())),
                Plot.svg(List.of(calibration())),
                Plot.svg(List.of(regret())),
                best.learner(),
                fields(best),
                outcomes.stream().map(Report::interactions).collect(Collectors.joining()));
    }

    private static String interactions(Outcome outcome) {
        InteractionsView found = outcome.summary().interactions();
        if (found == null) {
            return "";
        }
        var rows = new ArrayList<>(List.of(List.of("Term", "Gain (nats)", "Found at example")));
        for (InteractionsView.Cross cross : found.crosses()) {
            rows.add(List.of(
                    String.join(" x ", cross.fields()),
                    String.format(Locale.ROOT, "%.6f", cross.gain()),
                    String.format(Locale.ROOT, "%,d", cross.foundAt())));
        }
        InteractionsView.Factors factors = found.factors();
        if (factors.active()) {
            rows.add(List.of(
                    "Factors of rank " + factors.rank() + " over " + String.join(", ", factors.fields()),
                    String.format(Locale.ROOT, "%.6f", factors.gain()),
                    "-"));
        }
        String body = rows.size() == 1
                ? "<p>None: no cross or factor has paid so far.</p>"
                : "<p>A gain is the log loss that each recent example would add without the term.</p>" + table(rows);
        return "<h2>The interactions that " + outcome.learner() + " found</h2>" + body;
    }

    private static String table(List<List<String>> rows) {
        var table = new StringBuilder("<table>");
        for (int row = 0; row < rows.size(); row++) {
            String tag = row == 0 ? "th" : "td";
            table.append("<tr>");
            rows.get(row).forEach(cell -> table.append("<" + tag + ">" + Plot.escape(cell) + "</" + tag + ">"));
            table.append("</tr>");
        }
        return table.append("</table>").toString();
    }

    private Plot learningCurve() {
        var plot = new Plot("Log loss so far", Plot.Axis.linear("examples"), Plot.Axis.linear("nats"));
        // The first points swing widely, and would flatten the rest.
        for (LearnerRun run : runs) {
            run.curve().stream()
                    .skip(run.curve().size() / 20)
                    .forEach(at -> plot.add(run.learner(), (double) at.examples(), at.loss() / at.weight()));
        }
        List<LearnerRun.Point> curve = runs.get(0).curve();
        curve.stream()
                .skip(curve.size() / 20)
                .forEach(at -> plot.addGuide("constant rate", (double) at.examples(), at.constantLoss() / at.weight()));
        return plot;
    }

    private Plot calibration() {
        var plot = new Plot(
                "Calibration",
                Plot.Axis.logarithmic("predicted click rate"),
                Plot.Axis.logarithmic("observed click rate"));
        var rates = new DoubleSummaryStatistics();
        for (Outcome outcome : outcomes) {
            for (SummaryView.Bin bin : outcome.summary().calibrationBins()) {
                if (bin.clicks() >= MIN_BIN_CLICKS) {
                    plot.add(outcome.learner(), bin.predictedClicks() / bin.examples(), bin.clicks() / bin.examples());
                    rates.accept(bin.predictedClicks() / bin.examples());
                }
            }
        }
        DoubleStream.of(rates.getMin(), rates.getMax()).forEach(rate -> plot.addGuide("perfect", rate, rate));
        return plot;
    }

    private Plot regret() {
        var plot = new Plot("Regret to the best constant rate", Plot.Axis.linear("examples"), Plot.Axis.linear("nats"));
        runs.forEach(run -> run.curve()
                .forEach(at -> plot.add(run.learner(), (double) at.examples(), at.loss() - at.constantLoss())));
        return plot;
    }

    private static String fields(Outcome outcome) {
        double most = outcome.influence().values().stream().reduce(0.0, Math::max);
        return outcome.influence().entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(FIELDS_SHOWN)
                .map(field -> String.format(
                        Locale.ROOT,
                        "<tr><td>%s</td><td>%.3f</td><td><meter value=\"%.4f\" max=\"%.4f\"></meter></td></tr>",
                        Plot.escape(field.getKey().isEmpty() ? "(no name)" : field.getKey()),
                        field.getValue(),
                        field.getValue(),
                        most))
                .collect(Collectors.joining("", "<table>", "</table>"));
    }
}
