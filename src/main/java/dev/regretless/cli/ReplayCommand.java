package dev.regretless.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.cli.client.PatientCalls;
import dev.regretless.cli.replay.Durations;
import dev.regretless.cli.replay.FileOptions;
import dev.regretless.cli.replay.InputFile;
import dev.regretless.cli.replay.LearnerRun;
import dev.regretless.cli.replay.Outcome;
import dev.regretless.cli.replay.Plan;
import dev.regretless.cli.replay.Replay;
import dev.regretless.cli.replay.Report;
import dev.regretless.cli.replay.Tables;
import dev.regretless.cli.replay.Upload;
import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code regretless replay}. */
@Command(
        name = "replay",
        sortOptions = false,
        description = "Score each row of a click log and then learn from it, as the service would.")
final class ReplayCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..*",
            description = "CSV, TSV, Parquet, JSON Lines, Vowpal Wabbit or LIBSVM, compressed or not; a folder of"
                    + " them; or - for standard input.")
    List<String> files = new ArrayList<>();

    @Mixin
    LearnerOptions learners = new LearnerOptions();

    @Mixin
    ReadingOptions readingOptions = new ReadingOptions();

    @Option(
            names = "--delay",
            paramLabel = "DURATION",
            description = "Learn each row this long after its time, such as 1h. Otherwise labels come at once.")
    @Nullable
    String delay;

    @Option(names = "--test", paramLabel = "FILE", description = "Score this afterwards, without learning it.")
    List<String> tests = new ArrayList<>();

    @Option(
            names = "--test-sample-rate",
            paramLabel = "SHARE",
            description =
                    "The share of non-clicks that the test file has kept. It is needed with a negativeSampleRate.")
    @Nullable
    Double testSampleRate;

    @Option(names = "--baseline", paramLabel = "COLUMN", description = "Compare with the probabilities in this column.")
    @Nullable
    String baseline;

    @Option(
            names = "--propensity",
            paramLabel = "COLUMN",
            description = "The chance that each row's action had. Estimates the click rate of the model's own choices.")
    @Nullable
    String propensity;

    @Option(
            names = "--action",
            paramLabel = "FIELD",
            description = "The field whose value was chosen with that chance.")
    @Nullable
    String action;

    @Option(names = "--by", paramLabel = "FIELD", description = "Break the figures down by this field's values.")
    @Nullable
    String by;

    @Option(
            names = "--predictions",
            paramLabel = "OUT",
            description = "Write each row's probability, from before it was learned. With --test, that file's.")
    @Nullable
    Path predictions;

    @Option(names = "--align", description = "Give blank and skipped rows an empty line in the predictions.")
    boolean align;

    @Option(names = "--json", description = "Print the summary as JSON.")
    boolean json;

    @Option(names = "--report", paramLabel = "OUT.html", description = "Write a page of charts.")
    @Nullable
    Path report;

    @Option(names = "--save", paramLabel = "OUT", description = "Write a snapshot that PUT /state accepts.")
    @Nullable
    Path save;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Send the rows to a running service, with the key in REGRETLESS_KEY.")
    @Nullable
    URI server;

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "Its model, which is created if --learner or --settings is given.")
    @Nullable
    String model;

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkOptions();
        checkFiles();
        FileOptions reading = usage(readingOptions::reading);
        Map<String, Map<?, ?>> documents;
        try {
            documents = learners.documents();
        } catch (InvalidInputException e) {
            throw usageError("bad settings: " + e.getMessage());
        }
        require(documents.size() < 2 || (server == null && save == null), "--save and --server take one learner");
        if (server == null) {
            replay(reading, documents);
            return 0;
        }
        var upload = new Upload(PatientCalls.of(server), requireNonNull(model));
        if (learners.hasSettings()) {
            upload.create(documents.values().iterator().next());
        }
        print(List.of(upload.send(InputFile.all(files), reading, err())));
        return 0;
    }

    private void checkOptions() {
        require(
                !files.isEmpty() || (learners.load != null && !tests.isEmpty()),
                "name a FILE to learn from, or both --load and --test");
        require((server == null) == (model == null), "--server and --model go together");
        require(model == null || Names.isValid(model), "--model must be 1 to 64 of a-z, 0-9, _ and -");
        require(
                server == null || (predictions == null && report == null && save == null),
                "--predictions, --report and --save do not go with --server");
        require(
                server == null
                        || (Stream.of(
                                                delay,
                                                baseline,
                                                by,
                                                propensity,
                                                learners.load,
                                                readingOptions.outcomeTime,
                                                readingOptions.value)
                                        .allMatch(Objects::isNull)
                                && tests.isEmpty()
                                && !readingOptions.noLabel),
                "--delay, --test, --load, --baseline, --by, --propensity, --outcome-time, --value and"
                        + " --no-label do not go with --server");
        require(learners.load == null || !learners.hasSettings(), "--load brings its own learner and settings");
        require(
                Stream.concat(files.stream(), tests.stream())
                                .filter("-"::equals)
                                .count()
                        < 2,
                "standard input can be read only once");
        require(delay == null || !readingOptions.noLabel || !tests.isEmpty(), "--delay needs rows with labels");
        require(
                readingOptions.outcomeTime == null || (!readingOptions.noLabel && readingOptions.clicks == null),
                "--outcome-time gives each row's label, so it does not go with --no-label or --clicks");
        require((propensity == null) == (action == null), "--propensity and --action go together");
        require(!align || predictions != null, "--align goes with --predictions");
        require(
                !readingOptions.noLabel || learners.load != null || !tests.isEmpty(),
                "rows with no label need a model to score them: use --load, or name them with --test");
    }

    /** Runs a step whose refusal means that the call was wrong. */
    private <T> T usage(Supplier<T> step) {
        try {
            return step.get();
        } catch (InvalidInputException e) {
            throw usageError(e.getMessage());
        }
    }

    private void replay(FileOptions reading, Map<String, Map<?, ?>> documents)
            throws IOException, InterruptedException {
        String late = delay;
        Duration given = late == null ? null : usage(() -> Durations.parse("--delay", late));
        List<String> notFeatures = Stream.concat(
                        Stream.of(reading.time(), baseline, propensity).flatMap(Stream::ofNullable),
                        reading.outcomes().names().stream())
                .toList();
        boolean timed = reading.outcomes().time() != null;
        List<LearnerRun> runs = learners.runs(documents, reading.ignored(), notFeatures, given != null || timed);
        Double testRate = testSampleRate;
        require(
                testRate == null || (testRate > 0 && testRate <= 1 && !tests.isEmpty()),
                "--test-sample-rate goes with --test, and is above 0 and up to 1");
        require(
                testRate != null
                        || tests.isEmpty()
                        || readingOptions.noLabel
                        || runs.stream()
                                .allMatch(run -> run.model().status().settings().negativeSampleRate() == 1),
                "the model learns from sampled non-clicks. Say what share of"
                        + " them the test file has, such as --test-sample-rate 1 for all");
        runs.forEach(run -> run.setTestSampleRate(requireNonNullElse(testRate, 1.0)));
        var plan = new Plan(
                InputFile.all(files),
                InputFile.all(tests),
                readingOptions.noLabel,
                given == null && timed
                        ? Duration.ofMillis(
                                runs.get(0).model().status().settings().clickWindowMillis())
                        : given,
                baseline,
                by,
                propensity == null || action == null ? null : new Plan.Choices(propensity, action),
                align,
                report != null);
        require(tests.isEmpty() || !plan.test().isEmpty(), "there is no file in the folder for --test");
        var replay = new Replay(plan, reading, runs, err());
        try (Writer scores = predictions == null ? null : Files.newBufferedWriter(predictions)) {
            replay.run(scores);
        }
        List<Outcome> outcomes = replay.outcomes();
        if (report != null) {
            Files.writeString(
                    report,
                    new Report(Stream.concat(files.stream(), tests.stream()).toList(), replay, outcomes).html());
            err().println("Wrote " + report);
        }
        if (save != null) {
            try (OutputStream file = Files.newOutputStream(save)) {
                SnapshotFile.write(file, runs.get(0).model());
            }
            err().println("Wrote " + save);
        }
        print(outcomes);
    }

    private void print(List<Outcome> outcomes) {
        Outcome.warnings(outcomes).forEach(warning -> err().println("warning: " + warning));
        out().println(json ? Outcome.json(outcomes) : Tables.text(outcomes));
    }

    /** Checks the paths before the run, so that a mistyped output neither overwrites an input nor wastes a long run. */
    private void checkFiles() throws IOException {
        List<Path> inputs = Stream.concat(files.stream(), tests.stream())
                .filter(file -> !file.equals("-"))
                .map(Path::of)
                .toList();
        require(learners.load == null || Files.isRegularFile(learners.load), learners.load + ": there is no such file");
        for (Path input : inputs) {
            require(Files.exists(input), input + ": there is no such file");
        }
        var taken = new HashSet<Path>();
        for (Path output :
                Stream.of(predictions, report, save).flatMap(Stream::ofNullable).toList()) {
            Path whole = output.toAbsolutePath().normalize();
            require(
                    !Files.isDirectory(whole) && Files.isDirectory(requireNonNull(whole.getParent())),
                    output + " is not a file in a directory that exists");
            require(taken.add(whole), output + " is named for two outputs");
            require(
                    learners.load == null
                            || output.equals(save)
                            || !Files.exists(output)
                            || !Files.isSameFile(learners.load, output),
                    output + " is an input, and would be overwritten");
            for (Path input : inputs) {
                require(
                        !Files.isDirectory(input)
                                || !whole.startsWith(input.toAbsolutePath().normalize()),
                        output + " is in the folder that is read");
                require(
                        !Files.exists(output) || !Files.isSameFile(input, output),
                        output + " is an input, and would be overwritten");
            }
        }
    }
}
