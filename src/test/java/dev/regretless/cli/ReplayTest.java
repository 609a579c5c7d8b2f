package dev.regretless.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.server.Server;
import dev.regretless.support.Cli;
import dev.regretless.support.FakePod;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ReplayTest {
    @TempDir
    Path directory;

    private Path log(String name) throws IOException {
        return Files.write(directory.resolve(name), Rows.examples(0, 3000));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,200.75", "1.200,75", "1 200,75", "-12,345,678", "−5", "(0.25)", "12-"})
    void aNumberAsASpreadsheetDisplaysItEarnsOneWarningWithItsLine(String cell) throws IOException {
        Path table = Files.writeString(
                directory.resolve("t.csv"),
                "ip;click;price\n192.168.100.200;1;0,125\n" + ("a;0;" + cell + "\n").repeat(2));
        assertThat(Cli.run("replay", table).err())
                .contains("line 3: field 'price': '" + cell + "' is read as text")
                .hasLineCount(1);
    }

    @Test
    void aMistypedFieldEarnsAWarningAndAWrongCallTwoLines() throws IOException {
        Path table = Files.writeString(directory.resolve("t.csv"), "click,site,ad\n1,a,b\n");
        String crosses = Rows.json("{'features':{'crosses':[['Site','add']]}}");
        assertThat(Cli.run("replay", table, "--ignore", "sight", "--settings", crosses)
                        .err())
                .contains("no column 'sight' to ignore", "no column 'add' to cross")
                .hasLineCount(2);
        assertThat(Cli.run("replay", directory.resolve("none")).err())
                .contains("no such file", "regretless replay --help")
                .hasLineCount(2);
    }

    @Test
    void itScoresEachRowBeforeLearningIt() throws IOException {
        Path scores = directory.resolve("scores");
        JsonNode summary = Cli.run("replay", log("a b.jsonl"), "--json", "--predictions", scores)
                .json();
        List<String> rows = Rows.examples(0, 3000);
        List<Double> p =
                Files.readAllLines(scores).stream().map(Double::valueOf).toList();
        assertThat(p).hasSize(3000).startsWith(0.5);
        assertThat(summary.path("logLoss").asDouble())
                .isCloseTo(
                        IntStream.range(0, 3000)
                                .mapToDouble(i -> -Math.log(rows.get(i).contains("true") ? p.get(i) : 1 - p.get(i)))
                                .average()
                                .orElseThrow(),
                        within(1e-12));
        assertThat(summary.at("/regret/window/examples").asInt()).isEqualTo(3000);
    }

    @Test
    void severalLearnersInOnePassEqualEachAlone() throws IOException {
        String settings = Rows.json("{'features':{'fields':{'price':'scaled'}}}");
        JsonNode both = Cli.run(
                        "replay", log("log"), "--json", "--settings", settings, "--learner", "ons", "--learner", "ftrl")
                .json();
        assertThat(((ObjectNode) both.path("ftrl"))
                        .remove("againstFirst")
                        .path("verdict")
                        .isString())
                .isTrue();
        for (String learner : List.of("ons", "ftrl")) {
            assertThat(both.path(learner))
                    .isEqualTo(Cli.run("replay", log("log"), "--json", "--settings", settings, "--learner", learner)
                            .json());
        }
    }

    @Test
    void aServiceIsSentTheSettingsAsTheyWereGivenSoThatItsOwnDefaultsApply() throws IOException {
        Path table = Files.writeString(directory.resolve("log.csv"), "site,click\na,1\n");
        try (var pod = new FakePod()) {
            Cli.run(
                    "replay",
                    table,
                    "--server",
                    pod.address(),
                    "--model",
                    "m",
                    "--learner",
                    "ftrl",
                    "--settings",
                    Rows.json("{'memory':'8MiB'}"));
            assertThat(pod.requests())
                    .containsExactly(Rows.json("PUT /v1/models/m {'memory':'8MiB','learner':{'type':'ftrl'}}"));
        }
    }

    @Test
    void aServiceThatIsSentTheRowsAndOneThatIsGivenTheSavedModelAgreeWithTheOfflineRun() throws IOException {
        Path table = Files.writeString(
                directory.resolve("log.csv"),
                "Shown;Site;Price;Clicked\n"
                        + IntStream.range(0, 5000)
                                .mapToObj(i -> i + ";s" + i % 7 + ";0," + i % 5 + ";" + i % 3 / 2)
                                .collect(Collectors.joining("\n")));
        Path saved = directory.resolve("saved");
        JsonNode offline = Cli.run(
                        "replay",
                        table,
                        "--json",
                        "--ignore",
                        "shown",
                        "--settings",
                        "{\"priorRate\":0.01}",
                        "--save",
                        saved)
                .json();
        try (Server server = Services.start(directory.resolve("data"))) {
            var http = new Http(server.address());
            assertThat(Cli.run("replay", table, "--server", server.address(), "--model", "m")
                            .err())
                    .contains("404", "no model");
            assertThat(Cli.run(
                                    "replay",
                                    table,
                                    "--json",
                                    "--ignore",
                                    "shown",
                                    "--server",
                                    server.address(),
                                    "--model",
                                    "m",
                                    "--learner",
                                    "auto")
                            .json())
                    .isEqualTo(offline);
            http.send("PUT", "warm/state", "application/octet-stream", Files.readAllBytes(saved))
                    .ok();
            assertThat(http.checksum("warm")).isEqualTo(http.checksum("m"));
        }
    }

    @Test
    void theReportIsOnePageThatShowsNamesAsText() throws IOException {
        Path table = Files.writeString(
                directory.resolve("log.csv"),
                "click,<script>x</script>,dull\n"
                        + IntStream.range(0, 900)
                                .mapToObj(i -> (i % 3 == 0 ^ i % 10 == 0 ? 1 : 0) + ",v" + i % 3 + ",a")
                                .collect(Collectors.joining("\n")));
        assertThat(Cli.run("replay", table, "--report", directory.resolve("r.html"), "--learner", "auto,ftrl")
                        .out())
                .containsPattern("Examples +900 +900");
        assertThat(Files.readString(directory.resolve("r.html")))
                .containsSubsequence("<svg", "Log loss so far", "Calibration", "Regret", "&lt;script&gt;x", "dull")
                .doesNotContain("<script", "src=", "href=", "NaN");
    }

    @Test
    void badDataExitsWithOneUnlessItIsSkipped() throws IOException {
        Path table = Files.writeString(directory.resolve("log.csv"), "click,a\n1,x\nmaybe,y\n0,z\n");
        Cli stopped = Cli.run("replay", table);
        assertThat(stopped.status()).isEqualTo(1);
        assertThat(stopped.err()).contains("log.csv: line 3: field 'click'").hasLineCount(1);
        Cli skipping = Cli.run("replay", table, "--skip-invalid", "--json");
        assertThat(skipping.json().path("examples").asInt()).isEqualTo(2);
        assertThat(skipping.err()).contains("skipped 1", "line 3");
        assertThat(Cli.run(
                                "replay",
                                Files.write(
                                        directory.resolve("cut.gz"),
                                        Arrays.copyOf(Rows.gzip(Files.readAllBytes(log("log"))), 9000)))
                        .err())
                .contains("cut short");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "replay",
                "replay missing.csv",
                "replay LOG --learner sgd",
                "replay LOG --settings {",
                "replay LOG --model m",
                "replay LOG --predictions LOG",
                "serve --prot 1",
                "experiment none",
                "verify LOG"
            })
    void aWrongCallExitsWithTwoAndTouchesNothing(String call) throws IOException {
        Path log = log("log");
        assertThat(Cli.run(Stream.of(call.split(" "))
                                .filter(word -> !word.isEmpty())
                                .map(word -> word.equals("LOG") ? log : word)
                                .toArray())
                        .status())
                .isEqualTo(2);
        assertThat(Files.readAllLines(log)).hasSize(3000);
    }
}
