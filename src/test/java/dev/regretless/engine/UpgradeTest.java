package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.predict.LearnerType;
import dev.regretless.predict.ServingState;
import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Following;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds this code to the data directory that each release has committed, which has every learner and kind of event. */
class UpgradeTest {
    /** How far the logits of a migrated {@code auto} may move, on average. */
    private static final double AUTO_SHIFT = 0.2;

    @TempDir
    Path directory;

    static List<Path> releases() throws IOException {
        try (Stream<Path> releases = Files.list(Releases.FIXTURES)) {
            return releases.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aReleasesDataOpensWholeFromItsSnapshotsAndFromItsLogsAlone(Path release) throws IOException {
        for (String name : List.of("snapshots", "logs")) {
            Path root = Releases.data(release.getFileName().toString(), directory.resolve(name));
            assertThat(Cli.run("verify", root).status()).isZero();
            if (name.equals("logs")) {
                Releases.deleteSnapshots(root);
            }
            List<String> expected = Files.readAllLines(release.resolve("expected.txt"));
            List<String> raised;
            try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                List<String> opened = ReleasedData.describe(engine);
                assertThat(opened).hasSameSizeAs(expected);
                for (int at = 0; at < opened.size(); at++) {
                    LearnerType type = engine.model(opened.get(at).split(" ")[0])
                            .model()
                            .status()
                            .settings()
                            .type();
                    assertWhole(opened.get(at), expected.get(at), type == LearnerType.AUTO);
                }
                engine.raiseFormat(FormatLevel.NEWEST);
                raised = ReleasedData.describe(engine);
                assertThat(raised).isEqualTo(opened);
                assertThat(engine.models()).allMatch(model -> model.level() == FormatLevel.NEWEST);
            }
            assertThat(Cli.run("verify", root).status()).isZero();
            try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                assertThat(ReleasedData.describe(engine)).isEqualTo(raised);
            }
        }
    }

    /** Takes a model's line as it is now and as it was recorded: a name, a version, two checksums and predictions. */
    private static void assertWhole(String found, String recorded, boolean isAuto) {
        String[] now = found.split(" ");
        String[] then = recorded.split(" ");
        assertThat(List.of(now[0], now[1])).containsExactly(then[0], then[1]);
        double shift = IntStream.range(4, then.length)
                .mapToDouble(at -> Math.abs(logit(now[at]) - logit(then[at])))
                .average()
                .orElseThrow();
        assertThat(shift).as(found).isLessThan(isAuto ? AUTO_SHIFT : 1e-9);
    }

    private static double logit(String probability) {
        return -Math.log(1 / Double.parseDouble(probability) - 1);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void theCallsThatMadeAReleasesModelsCanBeRepeatedBeforeAndAfterTheLevelIsRaised(Path release) throws IOException {
        Path root = Releases.data(release.getFileName().toString(), directory);
        for (int start = 0; start < 2; start++) {
            try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                for (String keys : List.of("", ",'revision':1")) {
                    assertThat(engine.create("auto", ReleasedData.settings("auto", keys)))
                            .isFalse();
                }
                assertThat(engine.model("events")
                                .steering()
                                .addChallenger(
                                        "kept",
                                        Rows.document("{'learner':{'type':'bayes'},'crosses':[]}"),
                                        features -> {})
                                .accepted())
                        .isZero();
                boolean normalizes = engine.model("auto")
                        .model()
                        .status()
                        .settings()
                        .features()
                        .normalize();
                for (Map<?, ?> other : List.of(
                        Map.of(),
                        Documents.merge(
                                ReleasedData.settings("auto", ""),
                                Map.of("features", Map.of("normalize", !normalizes))))) {
                    assertThatThrownBy(() -> engine.create("auto", other))
                            .hasMessageContaining("created with other settings");
                }
                engine.raiseFormat(FormatLevel.NEWEST);
                engine.checkpoints().take();
            }
        }
    }

    /** The first release had no followers. */
    static List<Path> recordedAuctions() throws IOException {
        return Releases.files(Releases.FIXTURES).stream()
                .filter(file ->
                        file.getParent().endsWith("weights") && file.toString().endsWith(".json"))
                .toList();
    }

    /** A follower has no scorer for an older revision, and must never take its weights for today's. */
    @ParameterizedTest
    @MethodSource("recordedAuctions")
    void theWeightsThatAReleaseSentGiveTheAnswersThatItGaveOrAreRefused(Path auction) throws IOException {
        var copy = new ModelCopy("m");
        ThrowableAssert.ThrowingCallable follow = () -> {
            for (String part : List.of("-copy.bin", "-delta.bin")) {
                Following.take(
                        copy, Files.readAllBytes(Path.of(auction.toString().replace(".json", part))));
            }
        };
        if (auction.toString().matches(".*0\\.2\\.0.weights.(auto|steering).*")) {
            assertThatThrownBy(follow)
                    .hasMessageMatching(".*revision [12] of the learner auto, so upgrade the service");
            return;
        }

        assertThatCode(follow).doesNotThrowAnyException();
        assertThat(copy.status().copies()).isOne();
        try (ServingState state = copy.acquire()) {
            boolean isAuto = state.predictor().settings().type() == LearnerType.AUTO;
            assertWhole(describe(Following.auction(copy)), describe(Files.readString(auction)), isAuto);
        }
    }

    /** Puts an auction's answer in the form of a model's line. */
    private static String describe(String answer) {
        JsonNode json = new JsonMapper().readTree(answer);
        return json.path("predictions")
                .valueStream()
                .sorted(Comparator.comparing(prediction -> prediction.path("id").toString()))
                .map(prediction -> prediction.path("probability").toString())
                .collect(Collectors.joining(" ", "m " + json.path("version") + " - - ", ""));
    }

    /** The log holds hashes, so a change to how text is hashed would cut a stored model off from its features. */
    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {
                "'news', 839ba70606ef9a4a",
                "42, b7ef53271583a87",
                "0.125, f71a7862bee96ca2",
                "-1e30, 155eec9670e278e6",
                "true, 29e8b9f2c61d037d"
            })
    void aValueIsHashedAsItAlwaysWas(String value, String fingerprint) {
        assertThat(Long.toHexString(Rows.event(
                                Feed.EXAMPLES, List.of(Rows.json("{'id':'e','label':1,'features':{'Site':%s}}", value)))
                        .batch()
                        .fingerprint()))
                .isEqualTo(fingerprint);
    }
}
