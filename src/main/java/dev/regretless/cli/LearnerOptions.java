package dev.regretless.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.cli.replay.LearnerRun;
import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.feature.FieldNames;
import dev.regretless.format.json.Json;
import dev.regretless.format.text.Compression;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.input.Refusal;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.BadStateException;
import dev.regretless.state.Documents;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code replay} that say which models are run. */
final class LearnerOptions {
    @Option(
            names = "--learner",
            paramLabel = "TYPE",
            split = ",",
            description = "auto, ftrl, bayes, ons, ftal, aioli, ogd or ftrl-1d. Repeat it to compare.")
    List<String> learners = new ArrayList<>();

    @Option(names = "--settings", paramLabel = "JSON|@FILE", description = "A model's settings. Repeat it to compare.")
    List<String> settings = new ArrayList<>();

    @Option(names = "--load", paramLabel = "SNAPSHOT", description = "Start from a snapshot, with its settings.")
    @Nullable
    Path load;

    boolean hasSettings() {
        return !settings.isEmpty() || !learners.isEmpty();
    }

    /**
     * Returns a document for each learner and each of the settings, with no defaults filled in. Each is under the name
     * that it is shown by.
     *
     * @throws InvalidInputException for bad settings
     */
    Map<String, Map<?, ?>> documents() throws IOException {
        var all = new ArrayList<Map<?, ?>>();
        for (String text : settings.isEmpty() ? List.of("") : settings) {
            all.add(Json.object(text.startsWith("@") ? read(Path.of(text.substring(1))) : text.getBytes(UTF_8)));
        }
        var documents = new LinkedHashMap<String, Map<?, ?>>();
        for (int at = 0; at < all.size(); at++) {
            Map<?, ?> given = all.get(at);
            String prefix = all.size() < 2 ? "" : (at + 1) + ": " + nameOf(settings.get(at), given, all) + " ";
            for (Map<?, ?> document : learners.isEmpty()
                    ? List.of(given)
                    : learners.stream().map(type -> withLearner(given, type)).toList()) {
                documents.put(
                        prefix + Options.spelling(ModelSettings.parse(document).type()), document);
            }
        }
        return documents;
    }

    /** Returns the name of a file of settings, or else the settings that not all of the others have too. */
    private static String nameOf(String argument, Map<?, ?> given, List<Map<?, ?>> all) {
        String own = leaves("", given)
                .filter(leaf ->
                        !all.stream().allMatch(other -> leaves("", other).anyMatch(leaf::equals)))
                .collect(Collectors.joining(" "));
        return FieldNames.shown(
                argument.startsWith("@") ? new File(argument.substring(1)).getName() : own.isEmpty() ? "plain" : own);
    }

    private static Stream<String> leaves(String key, @Nullable Object value) {
        return value instanceof Map<?, ?> group
                ? group.entrySet().stream().flatMap(it -> leaves(String.valueOf(it.getKey()), it.getValue()))
                : Stream.of(key + "=" + value);
    }

    /**
     * Returns the runs. Offline, what is ignored is part of a new model, so that a saved one goes on ignoring it.
     *
     * @param notFeatures the columns that are ignored unless the settings give them a kind
     * @param delayed whether labels come late, so that a new model needs a prior rate until the first ones do
     */
    List<LearnerRun> runs(
            Map<String, Map<?, ?>> documents, List<String> ignored, List<String> notFeatures, boolean delayed)
            throws IOException {
        if (load != null) {
            Model model = load(load);
            var kinds = new HashMap<String, Object>();
            dropped(model.status().settings(), ignored, notFeatures).forEach(name -> kinds.put(name, "ignore"));
            if (!kinds.isEmpty()) {
                apply(model, new Event.Reconfigure(Map.of("features", Map.of("fields", kinds))));
            }
            return List.of(
                    new LearnerRun(Options.spelling(model.status().settings().type()), model));
        }
        return documents.entrySet().stream()
                .map(it -> {
                    ModelSettings parsed =
                            ModelSettings.parse(delayed ? ModelSettings.withPrior(it.getValue()) : it.getValue());
                    return new LearnerRun(
                            it.getKey(), new Model(parsed.ignoring(dropped(parsed, ignored, notFeatures))));
                })
                .toList();
    }

    private static List<String> dropped(ModelSettings settings, List<String> ignored, List<String> notFeatures) {
        return Stream.concat(
                        ignored.stream(),
                        notFeatures.stream().filter(name -> !settings.features().declares(name)))
                .toList();
    }

    /** The model learns even if it was frozen.  */
    private static Model load(Path file) throws IOException {
        try (InputStream bytes =
                Compression.unpack(new FileInputStream(file.toFile())).bytes()) {
            Model model = SnapshotFile.read(
                    bytes, settings -> {}, Runtime.getRuntime().maxMemory());

            if (model.status().frozen()) {
                apply(model, new Event.Freeze(false));
            }
            return model;
        } catch (BadStateException | UnreadableInputException | Refusal e) {
            throw new IOException(file + " cannot be loaded: " + e.getMessage(), e);
        }
    }

    private static void apply(Model model, Event event) {
        model.apply(new TimedEvent(model.status().time(), event), Delivery.DIRECT);
    }

    private static byte[] read(Path file) throws IOException {
        if (!Files.exists(file)) {
            throw new InvalidInputException(file + ": there is no such file");
        }
        try (InputStream text = Text.decode(Files.newInputStream(file), UTF_8)) {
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
            if (!learners.contains(learner.get("type"))) {
                throw new InvalidInputException("--learner and --settings name different learners");
            }
            document.remove("learner");
        }
        return Documents.merge(document, Map.of("learner", Map.of("type", type)));
    }
}
