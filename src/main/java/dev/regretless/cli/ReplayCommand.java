package dev.regretless.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.cli.client.ServiceClient;
import dev.regretless.cli.replay.Outcome;
import dev.regretless.cli.replay.Replay;
import dev.regretless.cli.replay.Report;
import dev.regretless.cli.replay.RowSource;
import dev.regretless.cli.replay.Upload;
import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.error.InvalidInputException;
import dev.regretless.format.CountColumns;
import dev.regretless.format.Format;
import dev.regretless.format.Json;
import dev.regretless.format.ReadOptions;
import dev.regretless.format.RowKind;
import dev.regretless.format.Text;
import dev.regretless.model.Names;
import dev.regretless.predict.ModelSettings;
import dev.regretless.settings.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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
            arity = "1..*",
            description = "CSV, TSV, JSON Lines, Vowpal Wabbit or LIBSVM, gzipped or not; - is standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--learner",
            paramLabel = "TYPE",
            split = ",",
            description = "auto, ftrl, bayes, ons, ftal, aioli, ogd or ftrl-1d. Repeat it to compare.")
    List<String> learners = new ArrayList<>();

    @Option(names = "--settings", paramLabel = "JSON|@FILE", description = "A model's settings.")
    @Nullable
    String settings;

    @Option(
            names = "--label",
            paramLabel = "COLUMN",
            description = "The label's column, if it has none of the usual names.")
    @Nullable
    String label;

    @Option(names = "--clicks", paramLabel = "COLUMN", description = "A column of click counts, in place of a label.")
    @Nullable
    String clicks;

    @Option(names = "--impressions", paramLabel = "COLUMN", description = "The column that says in how many showings.")
    @Nullable
    String impressions;

    @Option(
            names = "--id",
            paramLabel = "COLUMN",
            description = "A column of event ids; a repeated id is learned once.")
    @Nullable
    String id;

    @Option(names = "--weight", paramLabel = "COLUMN", description = "A column of weights.")
    @Nullable
    String weight;

    @Option(names = "--ignore", paramLabel = "FIELD", split = ",", description = "Fields to leave out.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, jsonl, vw or libsvm, if the name and first line mislead.")
    @Nullable
    Format format;

    @Option(names = "--no-header", description = "The table has no header, and its first column is the label.")
    boolean noHeader;

    @Option(names = "--skip-invalid", description = "Count bad rows and go on.")
    boolean skipInvalid;

    @Option(
            names = "--predictions",
            paramLabel = "OUT",
            description = "Write each row's probability, from before it was learned.")
    @Nullable
    Path predictions;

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
        require((server == null) == (model == null), "--server and --model go together");
        require(model == null || Names.isValid(model), "--model must be 1 to 64 of a-z, 0-9, _ and -");
        require(
                server == null || (predictions == null && report == null && save == null),
                "--predictions, --report and --save do not go with --server");
        require(learners.size() < 2 || (server == null && save == null), "--save and --server take one learner");
        checkFiles();
        List<Map<?, ?>> given = givenSettings();
        List<ModelSettings> all = resolve(given);
        var source = new RowSource(
                files,
                format,
                new ReadOptions(RowKind.EXAMPLE, label, countColumns(), id, weight, !noHeader),
                ignored,
                skipInvalid,
                err());
        if (server != null) {
            var upload = new Upload(ServiceClient.of(server), requireNonNull(model));
            if (settings != null || !learners.isEmpty()) {
                upload.create(given.get(0));
            }
            print(List.of(upload.send(source)));
        } else {
            replay(all, source);
        }
        return 0;
    }

    private @Nullable CountColumns countColumns() {
        try {
            return CountColumns.of(clicks, impressions, label);
        } catch (InvalidInputException e) {
            throw usageError(String.valueOf(e.getMessage()));
        }
    }

    private void replay(List<ModelSettings> all, RowSource source) throws IOException, InterruptedException {
        var replay = new Replay(all, report != null);
        try (Writer scores = predictions == null ? null : Files.newBufferedWriter(predictions)) {
            replay.run(source, scores);
        }
        List<Outcome> outcomes = replay.outcomes();
        if (report != null) {
            Files.writeString(report, new Report(files, outcomes, replay.runs(), source.warnings()).html());
            err().println("Wrote " + report);
        }
        if (save != null) {
            try (OutputStream file = Files.newOutputStream(save)) {
                SnapshotFile.write(file, replay.runs().get(0).model());
            }
            err().println("Wrote " + save);
        }
        print(outcomes);
    }

    private void print(List<Outcome> outcomes) {
        Outcome.warnings(outcomes).forEach(warning -> err().println("warning: " + warning));
        out().println(json ? Outcome.json(outcomes) : Outcome.text(outcomes));
    }

    /** Checks the paths before the run, so that a mistyped output neither overwrites an input nor wastes a long run. */
    private void checkFiles() throws IOException {
        List<Path> inputs =
                files.stream().filter(file -> !file.equals("-")).map(Path::of).toList();
        for (Path input : inputs) {
            require(Files.exists(input), input + ": there is no such file");
            require(!Files.isDirectory(input), input + " is a directory; name the files in it");
        }
        var taken = new HashSet<Path>();
        for (Path output :
                Stream.of(predictions, report, save).flatMap(Stream::ofNullable).toList()) {
            Path whole = output.toAbsolutePath().normalize();
            require(
                    !Files.isDirectory(whole) && Files.isDirectory(requireNonNull(whole.getParent())),
                    output + " is not a file in a directory that exists");
            require(taken.add(whole), output + " is named for two outputs");
            for (Path input : inputs) {
                require(
                        !Files.exists(output) || !Files.isSameFile(input, output),
                        output + " is an input, and would be overwritten");
            }
        }
    }

    /** One document for each learner, with no defaults filled in. */
    private List<Map<?, ?>> givenSettings() throws IOException {
        try {
            Map<?, ?> given = Json.object(settingsText());
            return learners.isEmpty()
                    ? List.of(given)
                    : learners.stream()
                            .distinct()
                            .<Map<?, ?>>map(type -> withLearner(given, type))
                            .toList();
        } catch (InvalidInputException e) {
            throw badSettings(e);
        }
    }

    private List<ModelSettings> resolve(List<Map<?, ?>> documents) {
        try {
            // Offline, what is ignored is part of the model, so that a saved one goes on ignoring it.
            return documents.stream()
                    .map(ModelSettings::parse)
                    .map(parsed -> server == null ? parsed.ignoring(ignored) : parsed)
                    .toList();
        } catch (InvalidInputException e) {
            throw badSettings(e);
        }
    }

    private RuntimeException badSettings(InvalidInputException fault) {
        return usageError("bad settings: " + fault.getMessage());
    }

    private byte[] settingsText() throws IOException {
        if (settings == null || !settings.startsWith("@")) {
            return requireNonNullElse(settings, "").getBytes(UTF_8);
        }
        Path file = Path.of(settings.substring(1));
        require(Files.exists(file), file + ": there is no such file");
        try (InputStream text = Text.open(Files.newInputStream(file))) {
            return text.readAllBytes();
        }
    }

    /**
     * Sets the learner's type. If the settings name another type, their learner options are not applied to this one.
     */
    private Map<?, ?> withLearner(Map<?, ?> given, String type) {
        var document = new HashMap<Object, Object>(given);
        if (given.get("learner") instanceof Map<?, ?> learner
                && learner.containsKey("type")
                && !type.equals(learner.get("type"))) {
            require(learners.contains(learner.get("type")), "--learner and --settings name different learners");
            document.remove("learner");
        }
        return Documents.merge(document, Map.of("learner", Map.of("type", type)));
    }
}
