package dev.regretless.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.server.Server;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Opens what each release's jar left when it was killed, and holds the service to what that jar said of each model. */
public class MigratedCasesTest {
    /** Parts of a model's view that no change of a learner or of the join can excuse. */
    private static final List<String> KEPT = List.of(
            "/version", "/frozen", "/features", "/join/joined", "/join/late", "/join/orphans", "/join/withheld");

    private static final List<String> KEPT_OF_SOURCES = List.of("topic", "messages", "skipped", "gaps", "partitions");

    @TempDir
    public Path data;

    private static JsonNode answers(String release) {
        return new JsonMapper().readTree(Releases.FIXTURES.resolve(release).resolve("cases/answers.json"));
    }

    @ParameterizedTest(name = "{0}, from the logs alone: {1}")
    @CsvSource({"0.1.0, false", "0.1.0, true", "0.2.0, false", "0.2.0, true", "0.3.0, false", "0.3.0, true"})
    public void everyModelOpensWhole(String release, boolean fromTheLogsAlone) throws IOException {
        Releases.data(release + "/cases", data);
        if (fromTheLogsAlone) {
            Releases.deleteSnapshots(data);
        }
        assertThat(Cli.run("verify", data).status()).isZero();

        try (Server server = Services.start(data)) {
            var http = new Http(server.address());
            assertThat(http.get("/v1/format").ok().path("level").asInt()).isEqualTo(FormatLevel.NEWEST.number());
            assertThat(http.get("/v1/models").ok()).hasSameSizeAs(answers(release));
            answers(release).forEachEntry((model, recorded) -> {
                assertSameView(http.get(model).ok(), recorded.path("view"));
                assertSameChallengers(http.get(model + "/challengers").ok(), recorded.path("challengers"));
                assertSamePredictions(http, model, recorded, fromTheLogsAlone);
                assertSameHistory(http, model, recorded);
                assertItGoesOn(http, model, recorded);
            });
        }
    }

    private static void assertSameView(JsonNode view, JsonNode recorded) {
        String model = view.path("name").asString();
        KEPT.stream()
                .filter(pointer -> !pointer.equals("/features") || isPlain(recorded))
                .forEach(pointer ->
                        assertThat(view.at(pointer)).as("%s %s", model, pointer).isEqualTo(recorded.at(pointer)));
        assertThat(examplesAndPending(view)).as(model).isEqualTo(examplesAndPending(recorded));
        assertIncludes(view.path("settings"), recorded.path("settings"));
        for (String member : List.of("name", "share", "impressions", "clicks", "earnings")) {
            assertThat(view.path("arms").findValues(member))
                    .isEqualTo(recorded.path("arms").findValues(member));
        }
        assertThat(view.path("sources")).hasSameSizeAs(recorded.path("sources"));
        for (int source = 0; source < recorded.path("sources").size(); source++) {
            for (String member : KEPT_OF_SOURCES) {
                String pointer = "/sources/" + source + "/" + member;
                assertThat(view.at(pointer)).as(pointer).isEqualTo(recorded.at(pointer));
            }
        }
    }

    /** Whether it has only labelled examples, and a learner whose method has not changed. */
    private static boolean isPlain(JsonNode view) {
        return !view.path("name").asString().startsWith("auto")
                && view.at("/join/joined").asLong() == 0;
    }

    private static long examplesAndPending(JsonNode view) {
        return view.path("examples").asLong() + view.at("/join/pending").asLong();
    }

    /** Later releases add settings, and run the newest revision. */
    private static void assertIncludes(JsonNode settings, JsonNode recorded) {
        if (!recorded.isObject()) {
            assertThat(settings).isEqualTo(recorded);
            return;
        }
        recorded.forEachEntry((key, value) -> {
            if (!key.equals("revision")) {
                assertIncludes(settings.path(key), value);
            }
        });
    }

    private static void assertSameChallengers(JsonNode challengers, JsonNode recorded) {
        assertThat(challengers).hasSameSizeAs(recorded);
        for (int at = 0; at < recorded.size(); at++) {
            for (String member : List.of("name", "settings", "examples")) {
                assertIncludes(
                        challengers.get(at).path(member), recorded.get(at).path(member));
            }
            assertThat(challengers.get(at).at("/difference/mean").asDouble())
                    .isCloseTo(recorded.get(at).at("/difference/mean").asDouble(), within(0.005));
            assertThat(challengers.get(at).path("warm").asBoolean()).isTrue();
        }
    }

    /** Today's join decides anew when the impressions of a log are learned, so those are judged by their counts. */
    private static void assertSamePredictions(Http http, String model, JsonNode recorded, boolean replayed) {
        double[] logits = CaseRows.logits(http, model);
        double shift = IntStream.range(0, logits.length)
                .mapToDouble(at ->
                        Math.abs(logits[at] - recorded.path("logits").get(at).asDouble()))
                .average()
                .orElseThrow();
        if (model.startsWith("auto")) {
            assertThat(shift).as(model).isLessThan(0.2);
        } else if (!replayed || isPlain(recorded.path("view"))) {
            assertThat(shift).as(model).isLessThan(1e-9);
        }
    }

    /** A model with pending impressions gets ticks, which make its history older by the day. */
    private static void assertSameHistory(Http http, String model, JsonNode recorded) {
        if (recorded.has("history")
                && !model.endsWith("-1")
                && recorded.at("/view/join/pending").asLong() == 0) {
            JsonNode history = http.get(model + "/history").ok();
            assertThat(history.path("actions")).isEqualTo(recorded.at("/history/actions"));
            assertThat(history.path("minutes")).hasSameSizeAs(recorded.at("/history/minutes"));
            for (String member : List.of("from", "throughVersion", "examples", "clicks", "undone")) {
                assertThat(history.path("minutes").findValues(member))
                        .isEqualTo(recorded.at("/history/minutes").findValues(member));
            }
        }
    }

    private static void assertItGoesOn(Http http, String model, JsonNode recorded) {
        if (recorded.has("nextLoss")) {
            assertThat(http.put(model, Cases.AUTO).status()).isEqualTo(200);
            assertThat(CaseRows.nextLoss(http, model))
                    .isLessThan(1.005 * recorded.path("nextLoss").asDouble());
        } else if (recorded.has("meanValue")) {
            String parent = recorded.at("/view/settings/parent").asString();
            assertThat(CaseRows.meanValue(http, parent, model))
                    .isCloseTo(recorded.path("meanValue").asDouble(), within(1e-6));
        } else if (model.startsWith("restored")) {
            assertThat(http.lines(model + "/update", Rows.examples(0, 501))
                            .ok()
                            .path("accepted")
                            .asInt())
                    .as("the rows that are new to %s", model)
                    .isOne();
        } else if (model.startsWith("pending")) {
            assertItLearnsWhatIsPending(http, model);
        } else if (model.startsWith("uploaded")) {
            assertLearns(http, model, 700);
        } else if (model.startsWith("held")) {
            assertThat(http.get(model).ok().path("status").asString()).isEqualTo("clicks-stopped");
            http.lines(model + "/clicks", Rows.clicks(500, 1000)).ok();
            assertLearns(http, model, 1000);
        }
    }

    /** The clicks of the last hundred impressions have come before them, and the others are repeats. */
    private static void assertItLearnsWhatIsPending(Http http, String model) {
        assertThat(http.lines(model + "/impressions", Rows.impressions(0, 700))
                        .ok()
                        .path("accepted")
                        .asInt())
                .isEqualTo(100);
        assertLearns(http, model, 700);
    }

    private static void assertLearns(Http http, String model, int impressions) {
        http.send("PATCH", model, Rows.json("{'clickWindow':'100ms'}")).ok();
        JsonNode view = await().atMost(Duration.ofMinutes(1))
                .until(() -> http.get(model).ok(), it -> it.at("/join/pending").asLong() == 0);
        assertThat(view.path("examples").asInt()).as(model).isEqualTo(impressions);
        assertThat(view.path("clicks").asInt())
                .as(model)
                .isEqualTo(Rows.clicks(0, impressions).size());
    }

    @ParameterizedTest
    @CsvSource({"0.1.0, 1", "0.2.0, 2", "0.3.0, 3"})
    public void aDownloadedSnapshotCanBeUploadedAndReplayedFrom(String release, int level) throws IOException {
        Path files = Releases.unzip(Releases.FIXTURES.resolve(release).resolve("cases/downloads.zip"), data);
        try (Server server = Services.start(data.resolve("service"))) {
            var http = new Http(server.address());
            for (String model : List.of("auto-1", "pending-" + level)) {
                http.send("PUT", model + "/state", "application/octet-stream", Files.readAllBytes(files.resolve(model)))
                        .ok();
                JsonNode recorded = answers(release).path(model);
                assertSameView(http.get(model).ok(), recorded.path("view"));
                assertSamePredictions(http, model, recorded, false);
            }
            assertItLearnsWhatIsPending(http, "pending-" + level);
        }
        Path rows = Files.write(data.resolve("rows.jsonl"), Rows.examples(0, 10));
        assertThat(Cli.run("replay", rows, "--load", files.resolve("auto-1"), "--json")
                        .json()
                        .path("examples")
                        .asInt())
                .isEqualTo(10);
    }
}
