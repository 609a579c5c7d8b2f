package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Following;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds this code to the data directory that each release has committed. */
class UpgradeTest {
    @TempDir
    Path directory;

    static List<Path> releases() throws IOException {
        try (Stream<Path> releases = Files.list(Path.of("src/test/resources/released"))) {
            return releases.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aReleasesDataOpensWholeFromItsSnapshotsAndFromItsLogsAlone(Path release) throws IOException {
        for (String name : List.of("snapshots", "logs")) {
            Path root = Releases.data(release.getFileName().toString(), directory.resolve(name));
            assertThat(Cli.run("verify", root).status()).isZero();
            for (Path file : Releases.files(root.resolve("snapshots"))) {
                if (name.equals("logs") && file.getFileName().toString().matches("[1-9].*")) {
                    Files.delete(file);
                }
            }
            List<String> expected = Files.readAllLines(release.resolve("expected.txt"));
            List<String> raised;
            try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                assertThat(ReleasedData.describe(engine)).isEqualTo(expected);

                engine.raiseFormat(FormatLevel.NEWEST);
                raised = ReleasedData.describe(engine);
                assertThat(engine.models()).allMatch(model -> model.model().level() == FormatLevel.NEWEST);
                assertThat(withoutStateChecksums(raised)).isEqualTo(withoutStateChecksums(expected));
            }
            try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                assertThat(ReleasedData.describe(engine)).isEqualTo(raised);
            }
        }
    }

    /** The version, the learner's checksum and the predictions, which a higher level leaves as they were. */
    private static List<String> withoutStateChecksums(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceFirst("stateChecksum=\\w+", ""))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void theCallsThatMadeAReleasesModelsCanBeRepeatedBeforeAndAfterTheLevelIsRaised(Path release) throws IOException {
        Path root = Releases.data(release.getFileName().toString(), directory);
        try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
            for (FormatLevel level : List.of(engine.formatLevel(), FormatLevel.NEWEST)) {
                engine.raiseFormat(level);
                assertThat(engine.create("auto", ReleasedData.settings("auto", "")))
                        .isFalse();
                assertThat(engine.model("events")
                                .addChallenger("kept", Rows.document("{'learner':{'type':'bayes'},'crosses':[]}"))
                                .accepted())
                        .isZero();
                assertThatThrownBy(() -> engine.create("auto", Map.of()))
                        .hasMessageContaining("created with other settings");
            }
        }
    }

    /** The first release had no followers. */
    static List<Path> recordedAuctions() throws IOException {
        return Releases.files(Path.of("src/test/resources/released")).stream()
                .filter(file ->
                        file.getParent().endsWith("weights") && file.toString().endsWith(".json"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("recordedAuctions")
    void theWeightsThatAReleaseSentGiveTheAnswersThatItGave(Path auction) throws IOException {
        var copy = new ModelCopy("m");
        for (String part : List.of("-copy.bin", "-delta.bin")) {
            Following.take(copy, Files.readAllBytes(Path.of(auction.toString().replace(".json", part))));
        }
        assertThat(Following.auction(copy)).isEqualTo(Files.readString(auction));
        assertThat(copy.status().copies()).isOne();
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
