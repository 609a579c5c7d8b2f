package dev.regretless.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.server.Server;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Opens a data directory that the first release's own jar left when it was killed. The models {@code restored} and
 * {@code pending} have each had an upload, a rollback and an undo, and {@code pending} has impressions in their window
 * too. The model {@code twin} is sent only the examples that {@code restored} is meant to keep.
 */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
class FirstReleaseIT {
    private static final String SETTINGS = "{'memory':'8MiB','clickWindow':'1h'}";
    private static final List<String> MODELS = List.of("restored", "pending", "twin");
    private static final String QUERY = "{'features':{'site':'s1','ad':'a3','price':40}}";

    @TempDir
    static Path killed;

    private static final Map<String, JsonNode> CHECKSUMS = new HashMap<>();
    private static JsonNode prediction;
    private static long lastGoodVersion;

    @TempDir
    Path data;

    @BeforeAll
    static void runTheFirstReleaseAndKillIt(@TempDir Path inputs) throws Exception {
        try (var old = new ServiceProcess(
                ServiceProcess.java("-Xmx1g", Releases.jar("0.1.0")), List.of("--data-dir", killed.toString()))) {
            Http http = old.http();
            http.get("/v1/format").refused(404);
            // This release's command line has to work with the older service.
            Path rows = Files.write(inputs.resolve("rows.jsonl"), Rows.examples(0, 500));
            Cli.run(
                            "replay",
                            rows,
                            "--json",
                            "--server",
                            http.address(),
                            "--model",
                            "twin",
                            "--settings",
                            Rows.json(SETTINGS))
                    .json();
            for (String model : List.of("restored", "pending")) {
                http.put(model, SETTINGS).ok();
                uploadRollBackAndUndo(http, model);
            }
            http.lines("twin/update", Rows.examples(500, 1500)).ok();
            http.lines("pending/impressions", Rows.impressions(2000, 2400)).ok();
            http.lines("pending/clicks", Rows.clicks(2000, 2200)).ok();
            lastGoodVersion = http.version("restored");
            http.lines("restored/update", Rows.allClicked(8000, 8100)).ok();

            MODELS.forEach(
                    model -> CHECKSUMS.put(model, http.get(model + "/checksum").ok()));
            prediction = http.post("restored/predict", QUERY).ok();
        }
    }

    /** Leaves the model with the examples from 0 to 1,500. */
    private static void uploadRollBackAndUndo(Http http, String model) {
        http.lines(model + "/update", Rows.allClicked(5000, 5100)).ok();
        http.copy("twin", http, model);

        http.lines(model + "/update", Rows.examples(500, 1000)).ok();
        String snapshot = http.snapshot(model);
        http.lines(model + "/update", Rows.allClicked(6000, 6100)).ok();
        http.post(model + "/rollback", "{'snapshot':'%s'}", snapshot).ok();

        long before = http.version(model);
        http.lines(model + "/update", Rows.allClicked(7000, 7100)).ok();
        http.lines(model + "/update", Rows.examples(1000, 1500)).ok();
        assertThat(http.undo(model, before, before + 100)).isEqualTo(100);
    }

    @BeforeEach
    void copyTheDirectory() throws IOException {
        FileSystemUtils.copyRecursively(killed, data);
    }

    /** A rollback and an upload end with a snapshot, so their events are replayed only if that is gone. */
    @ParameterizedTest(name = "from the logs alone: {0}")
    @ValueSource(booleans = {false, true})
    void itOpensWhole(boolean fromTheLogsAlone) throws IOException {
        if (fromTheLogsAlone) {
            deleteSnapshotsThatNoEventNames();
        }
        Cli verified = Cli.run("verify", data);
        assertThat(verified.status()).as(verified.out()).isZero();
        MODELS.forEach(model -> assertThat(verified.out())
                .contains(CHECKSUMS.get(model).path("stateChecksum").asString()));

        try (Server server = Services.start(data)) {
            var http = new Http(server.address());
            assertThat(http.get("/v1/format").ok().path("level").asInt()).isEqualTo(FormatLevel.NEWEST.number());
            for (String model : MODELS) {
                assertThat(http.version(model))
                        .isEqualTo(CHECKSUMS.get(model).path("version").asLong());
                assertThat(http.put(model, SETTINGS).status()).isEqualTo(200);
                http.put(model, "{}").refused(409, "other settings");
            }
            assertThat(http.checksum("restored"))
                    .isEqualTo(CHECKSUMS.get("restored").path("checksum").asString());
            // A later release may add fields.
            assertThat(http.post("restored/predict", QUERY).ok().properties()).containsAll(prediction.properties());

            http.lines("pending/clicks", Rows.clicks(2200, 2400)).ok();
            assertThat(http.get("pending").ok().at("/join/joined").asInt())
                    .isEqualTo(Rows.clicks(2000, 2400).size());
            // The first release kept their rows in the heap, and they must have come across.
            http.send("PATCH", "pending", Rows.json("{'clickWindow':'1s'}")).ok();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> http.get("pending").ok().at("/join/pending").asInt() == 0);
            assertThat(http.get("pending").ok().path("examples").asInt()).isEqualTo(1500 + 400);
        }
    }

    private void deleteSnapshotsThatNoEventNames() throws IOException {
        try (Stream<Path> files = Files.walk(data.resolve("snapshots"))) {
            List<Path> snapshots = files.filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().matches("[1-9].*"))
                    .toList();
            assertThat(snapshots).isNotEmpty();
            for (Path snapshot : snapshots) {
                Files.delete(snapshot);
            }
        }
    }

    @Test
    void anUndoOfExamplesFromBothSidesOfTheUpgradeEqualsATwinThatNeverHadThem() throws IOException {
        String undone;
        try (var service = new ServiceProcess(data)) {
            Http http = service.http();
            http.lines("restored/update", Rows.allClicked(8100, 8200)).ok();
            long lastBadVersion = http.version("restored");
            http.lines("restored/update", Rows.examples(1500, 2000)).ok();
            http.lines("twin/update", Rows.examples(1500, 2000)).ok();
            assertThat(http.checksum("restored")).isNotEqualTo(http.checksum("twin"));

            assertThat(http.undo("restored", lastGoodVersion, lastBadVersion)).isEqualTo(200);

            assertThat(http.checksum("restored")).isEqualTo(http.checksum("twin"));
            undone = http.stateChecksum("restored");
        }
        assertThat(Cli.run("verify", data).out()).contains("model restored: sound", undone);
    }
}
