package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.cli.plot.Plot;
import dev.regretless.service.view.InteractionsView;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One self-contained HTML page about a replay. It has no script and loads nothing. */
public record Report(List<String> files, Replay replay, List<Outcome> outcomes) {
    private static final int FIELDS_SHOWN = 15;

    @SuppressWarnings("InlineFormatString")
    private static final String PAGE = """
            <!doctype html>
            <html lang="en"><head><meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Regretless replay</title>
            <style>
            body { font: 16px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
            h1 { font-size: 1.6rem; } h2 { font-size: 1.25rem; } h1, h2, p { overflow-wrap: anywhere; }
            .table { overflow-x: auto; } table { border-collapse: collapse; } svg { max-width: 100%%; height: auto; }
            td, th { padding: .2rem .6rem; border-bottom: 1px solid #ddd; text-align: right; }
            td:first-child { overflow-wrap: anywhere; }
            td:first-child, th:first-child { text-align: left; min-width: 7rem; }
            meter { width: min(14rem, 30vw); } .warning { background: #fff4d6; padding: .5rem 1rem; }
            @media (max-width: 30rem) { table { font-size: 14px; } td, th { padding: .2rem .3rem; } }
            </style></head><body>
            <h1>Replay of %s</h1>
            <p>%s</p>%s
            %s%s%s%s%s
            <h2>The fields that matter most to %s</h2>
            <p>How far each moves the log-odds: the standard deviation of its share, over recent rows.</p>%s%s
            </body></html>
            """;

    public String html() {
        Outcome best = Collections.min(
                outcomes,
                Comparator.comparingDouble(it -> requireNonNullElse(
                        it.result().test() == null
                                ? it.summary().logLoss()
                                : it.result().test().logLoss(),
                        0.0)));
        return String.format(
                PAGE,
                Plot.escape(files.stream().map(file -> new File(file).getName()).collect(Collectors.joining(", "))),
                method(),
                outcomes.stream().skip(1).map(this::verdict).collect(Collectors.joining()),
                Stream.concat(Outcome.warnings(outcomes).stream(), replay.warnings().stream())
                        .map(warning -> "<p class=\"warning\">" + Plot.escape(warning) + "</p>")
                        .collect(Collectors.joining()),
                table(Tables.summary(outcomes)),
                breakdown(),
                test(),
                training(),
                Plot.escape(best.learner()),
                fields(best),
                outcomes.stream().map(Report::interactions).collect(Collectors.joining()));
    }

    private String verdict(Outcome outcome) {
        String verdict = requireNonNull(outcome.result().againstFirst()).verdict();
        String relation = verdict.equals("undecided") ? " cannot be told from " : " is " + verdict + " than ";
        return "<p><strong>"
                + Plot.escape(outcome.learner() + relation + outcomes.get(0).learner())
                + "</strong> in log loss, with 95% confidence.</p>";
    }

    private String method() {
        Duration delay = replay.plan().delay();
        if (replay.plan().training().isEmpty()) {
            return "The model was loaded from a snapshot, and has learned none of these rows.";
        }
        return delay == null || delay.isZero()
                ? "Each row was scored and then learned, so labels came at once. In a live run they come"
                        + " later, and the loss is higher: --time and --delay show by how much."
                : "Each row was scored at its time, and learned " + Durations.show(delay.toMillis())
                        + " later, as by a service whose labels are that late.";
    }

    private String breakdown() {
        List<List<String>> rows = Tables.breakdown(outcomes);
        return rows.isEmpty() ? "" : "<h2>By " + Plot.escape(rows.get(0).get(0)) + "</h2>" + table(rows);
    }

    private String test() {
        if (replay.runs().get(0).test().tally().exampleCount() == 0) {
            return "";
        }
        Map<String, Scorecard> cards = Charts.cards(replay, true);
        return "<h2>The test rows</h2><p>They were scored, and not learned.</p>"
                + charts(Charts.lossByStretch(cards), Charts.calibration(cards));
    }

    private String training() {
        if (replay.runs().get(0).training().tally().exampleCount() == 0) {
            return "";
        }
        Map<String, Scorecard> cards = Charts.cards(replay, false);
        return "<h2>Learning curve and calibration</h2>"
                + "<p>A lower loss is better. A calibrated learner lies on the diagonal."
                + (replay.runs().get(0).warm() == null
                        ? ""
                        : " The rows that came before the model was warm are left out.")
                + "</p>"
                + charts(Charts.learningCurve(cards), Charts.lossByStretch(cards), Charts.calibration(cards))
                + "<h2>Regret</h2><p>The learner's total loss less that of the best constant rate. "
                + "Below 0, the features are paying.</p>"
                + charts(Charts.regret(cards));
    }

    /** Each is an image of its own, so that they wrap on a narrow screen. */
    private static String charts(Plot... plots) {
        return Stream.of(plots).map(plot -> Plot.svg(List.of(plot))).collect(Collectors.joining());
    }

    private static String interactions(Outcome outcome) {
        InteractionsView found = outcome.summary().interactions();
        if (found == null) {
            return "";
        }
        var rows = new ArrayList<>(List.of(List.of("Term", "Gain (nats)", "Found at example")));
        found.crosses().forEach(cross -> rows.add(termRow("", cross)));
        found.recency().tracks().forEach(track -> rows.add(termRow("Recency of ", track)));
        InteractionsView.Factors factors = found.factors();
        if (factors.active()) {
            rows.add(List.of(
                    "Factors of rank " + factors.rank() + " over " + String.join(", ", factors.fields()),
                    String.format(Locale.ROOT, "%.6f", factors.gain()),
                    "-"));
        }
        String body = rows.size() == 1
                ? "<p>None: no cross, factor or recency has paid so far.</p>"
                : "<p>A gain is the log loss that each recent example would add without the term.</p>" + table(rows);
        return "<h2>The interactions that " + Plot.escape(outcome.learner()) + " found</h2>" + body;
    }

    private static List<String> termRow(String prefix, InteractionsView.Cross term) {
        return List.of(
                prefix + String.join(" x ", term.fields()),
                String.format(Locale.ROOT, "%.6f", term.gain()),
                String.format(Locale.ROOT, "%,d", term.foundAt()));
    }

    private static String table(List<List<String>> rows) {
        var table = new StringBuilder("<div class=\"table\"><table>");
        for (int row = 0; row < rows.size(); row++) {
            String tag = row == 0 ? "th" : "td";
            table.append("<tr>");
            rows.get(row).forEach(cell -> table.append("<" + tag + ">" + Plot.escape(cell) + "</" + tag + ">"));
            table.append("</tr>");
        }
        return table.append("</table></div>").toString();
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
