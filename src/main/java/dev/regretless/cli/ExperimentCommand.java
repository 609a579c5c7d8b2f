package dev.regretless.cli;

import dev.regretless.cli.experiment.Experiment;
import dev.regretless.cli.plot.Plot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code regretless experiment}. */
@Command(name = "experiment", description = "Reproduce a claim of the papers, as a table and a plot.")
final class ExperimentCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "one-dimension, logarithmic, hard-instance or fast-rates.")
    String name = "";

    @Option(names = "--out", paramLabel = "DIR", description = "Where NAME.md and NAME.svg go (the current directory).")
    Path directory = Path.of("");

    @Option(names = "--seed", description = "The seed of the random data (1).")
    long seed = 1;

    @Option(names = "--examples", paramLabel = "T", description = "The longest run (1000000).")
    int examples = 1_000_000;

    @Override
    public Integer call() throws IOException {
        Experiment experiment = Experiment.ALL.get(name);
        if (experiment == null) {
            throw usageError("NAME must be one of " + String.join(", ", new TreeSet<>(Experiment.ALL.keySet())));
        }
        require(examples >= 1000 && examples <= 10_000_000, "--examples must be from 1000 to 10000000");
        Files.createDirectories(directory.toAbsolutePath());
        Experiment.Result result = experiment.run(seed, examples);
        Files.writeString(directory.resolve(name + ".md"), "![" + name + "](" + name + ".svg)\n\n" + result.tables());
        Files.writeString(directory.resolve(name + ".svg"), Plot.svg(result.plots()));
        out().println(result.tables());
        err().println("Wrote " + directory.resolve(name + ".md") + " and " + directory.resolve(name + ".svg"));
        return 0;
    }
}
