package dev.regretless.cli.experiment;

import dev.regretless.cli.plot.Plot;
import java.util.List;
import java.util.Map;

/** One claim, tried. Apart from timings, the result depends only on the seed and the length. */
public interface Experiment {
    Map<String, Experiment> ALL = Map.of(
            "one-dimension",
            new OneDimension(),
            "logarithmic",
            new Logarithmic(),
            "hard-instance",
            new HardInstance(),
            "fast-rates",
            new FastRates());

    /** {@code tables} is Markdown. */
    record Result(String tables, List<Plot> plots) {}

    Result run(long seed, int maxExamples);
}
