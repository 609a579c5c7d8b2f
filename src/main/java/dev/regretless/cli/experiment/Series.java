package dev.regretless.cli.experiment;

import static java.util.Objects.requireNonNull;

import dev.regretless.cli.plot.Plot;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Results as a function of one variable, shown as both a table and a plot. A column with "bound" in its name is plotted
 * as a dashed line.
 */
final class Series {
    private final String title;
    private final String variable;
    private final Plot plot;
    private final Map<Double, Map<String, Double>> rows = new TreeMap<>();
    private final Set<String> columns = new LinkedHashSet<>();

    Series(String title, Plot.Axis variable, Plot.Axis figure) {
        this.title = title + " (" + figure.name() + ")";
        this.variable = variable.name();
        this.plot = new Plot(title, variable, figure);
    }

    /** Returns the run lengths: 100, 1,000 and so on, and finally {@code maxExamples}. */
    static int[] lengths(int maxExamples) {
        return IntStream.concat(
                        IntStream.iterate(100, length -> length < maxExamples, length -> 10 * length),
                        IntStream.of(maxExamples))
                .toArray();
    }

    static Experiment.Result result(Series... all) {
        return new Experiment.Result(
                Stream.of(all).map(Series::table).collect(Collectors.joining("\n")),
                Stream.of(all).map(series -> series.plot).toList());
    }

    void add(String column, double at, double figure) {
        columns.add(column);
        rows.computeIfAbsent(at, first -> new HashMap<>()).put(column, figure);
        if (column.contains("bound")) {
            plot.addGuide(column, at, figure);
        } else {
            plot.add(column, at, figure);
        }
    }

    private String table() {
        var table = new StringBuilder(title + "\n\n| " + variable + " | " + String.join(" | ", columns) + " |\n|"
                + "---:|".repeat(columns.size() + 1) + "\n");
        rows.forEach((at, figures) -> table.append(columns.stream()
                .map(column -> Plot.number(requireNonNull(figures.get(column))))
                .collect(Collectors.joining(" | ", "| " + Plot.number(at) + " | ", " |\n"))));
        return table.toString();
    }
}
