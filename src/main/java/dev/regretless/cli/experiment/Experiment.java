package dev.regretless.cli.experiment;

import dev.regretless.cli.plot.Plot;
import java.util.List;
import java.util.Map;

/**
 * An experiment that tests one claim of a paper. Apart from timings, its result depends only on the seed and the number
 * of examples.
 */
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

    /** An experiment's tables, in Markdown, and its plots. */
    record Result(String tables, List<Plot> plots) {}

    Result run(long seed, int maxExamples);
}
