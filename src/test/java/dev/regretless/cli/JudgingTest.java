package dev.regretless.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.server.Server;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class JudgingTest {
    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** One row every ten seconds, with the true rate as a column. Ads come and go, so late labels cost something. */
    private static List<String> timedRows(int count) {
        var random = new SplittableRandom(1);
        return IntStream.range(0, count)
                .mapToObj(t -> {
                    int ad = t / 40 + random.nextInt(8);
                    double rate = ad % 3 == 0 ? 0.5 : 0.1;
                    return (random.nextDouble() < rate ? 1 : 0) + "," + (1_769_860_800 + 10 * t) + ",a" + ad + ",s"
                            + t % 2 + "," + rate;
                })
                .toList();
    }

    private Path timedLog(String name, List<String> rows) throws IOException {
        return file(name, "click,at,ad,site,truth\n" + String.join("\n", rows));
    }

    /** Rows reach the learner in chunks of a power of two, so the last row of a chunk is among those tried. */
    @ParameterizedTest
    @ValueSource(ints = {200, 255, 511, 1023})
    void oneRowFromTheFutureDoesNotBringTheWaitingLabelsForward(int wild) throws IOException {
        var rows = new ArrayList<>(timedRows(1100));
        rows.set(wild, rows.get(wild).replace(",17698", ",17798"));
        Path scores = folder.resolve("scores");
        var next = new ArrayList<String>();
        for (List<String> log : List.of(timedRows(1100), rows)) {
            Cli.run(
                    "replay",
                    timedLog("log.csv", log),
                    "--time",
                    "at",
                    "--delay",
                    "10m",
                    "--ignore",
                    "truth",
                    "--learner",
                    "ftrl",
                    "--predictions",
                    scores);
            next.add(Files.readAllLines(scores).get(wild + 1));
        }
        assertThat(next.get(1)).isEqualTo(next.get(0));
    }

    @Test
    void aDownsampledReplayIsJudgedOnEveryRowAndStaysCalibrated() throws IOException {
        Path log = timedLog("log.csv", timedRows(6000));
        List<JsonNode> summaries = Stream.of("{}", "{\"downsample\":0.5}")
                .map(settings -> Cli.run(
                                "replay",
                                log,
                                "--time",
                                "at",
                                "--delay",
                                "1m",
                                "--ignore",
                                "truth",
                                "--json",
                                "--settings",
                                settings)
                        .json())
                .toList();
        JsonNode sampled = summaries.get(1);

        assertThat(sampled.path("examples").asLong()).isEqualTo(6000);
        assertThat(sampled.path("calibration").asDouble()).isCloseTo(1, within(0.05));
        assertThat(sampled.path("logLoss").asDouble()
                        / summaries.get(0).path("logLoss").asDouble())
                .isStrictlyBetween(1.0, 1.03);
    }

    @Test
    @Tag("slow")
    void aDelayAgreesWithAServiceThatIsToldEachLabelThatLate() throws IOException {
        List<String> rows = timedRows(1500);
        Path log = timedLog("log.csv", rows);
        JsonNode late = Cli.run("replay", log, "--time", "at", "--delay", "30m", "--ignore", "truth", "--json")
                .json();
        JsonNode atOnce = Cli.run("replay", log, "--time", "at", "--ignore", "truth", "--json")
                .json();

        double loss = 0;
        try (Server server = Services.start(folder.resolve("data"))) {
            var http = new Http(server.address());
            http.put("m", "{}").ok();
            Function<String, String> features =
                    row -> Rows.json("'features':{'ad':'%3$s','site':'%4$s'}", (Object[]) row.split(","));
            for (int t = 0; t < rows.size(); t++) {
                if (t >= 180) {
                    http.post(
                                    "m/update",
                                    "{%s,'label':%c}",
                                    features.apply(rows.get(t - 180)),
                                    rows.get(t - 180).charAt(0))
                            .ok();
                }
                double p = http.post("m/predict", "{%s}", features.apply(rows.get(t)))
                        .ok()
                        .path("probability")
                        .asDouble();
                loss -= Math.log(rows.get(t).startsWith("1") ? p : 1 - p) / rows.size();
            }
        }
        assertThat(late.path("logLoss").asDouble())
                .isCloseTo(loss, within(1e-9))
                .isGreaterThan(1.05 * atOnce.path("logLoss").asDouble());
        assertThat(List.of(
                        late.path("delaySeconds").asInt(),
                        late.path("examples").asInt(),
                        atOnce.path("delaySeconds").asInt()))
                .containsExactly(1800, 1500, 0);
    }

    @Test
    void theSummaryAndReportSayHowLabelsCameAndRowsOutOfOrderAreReported() throws IOException {
        var rows = new ArrayList<>(timedRows(300));
        Collections.swap(rows, 10, 13);
        Path log = timedLog("log.csv", rows);
        Path report = folder.resolve("report.html");

        assertThat(Cli.run("replay", log, "--report", report).out()).containsPattern("Labels came +at once");
        assertThat(report).content().contains("labels came at once");
        Cli late = Cli.run(
                "replay",
                log,
                "--time",
                "at",
                "--delay",
                "90m",
                "--baseline",
                "truth",
                "--by",
                "site",
                "--report",
                report);
        assertThat(late.out()).containsPattern("Labels came +1h 30m late");
        assertThat(late.err()).contains("3 rows are out of the order of time, by up to 30s, first at line 13");
        assertThat(report).content().contains("Log loss over time", ">baseline<", "By site", "learned 1h 30m later");
        assertThat(Cli.run("replay", log, "--delay", "1h").err()).contains("line 2", "--time");
        assertThat(Cli.run("replay", log, "--time", "when").err()).contains("no column 'when'", "'at'");
    }

    @Test
    void aTestFileIsJudgedBesideItsBaselineAndByAFieldAndIsNotLearned() throws IOException {
        List<String> rows = timedRows(6000);
        Path train = timedLog("train.csv", rows.subList(0, 3000));
        Path test = timedLog("test.csv", rows.subList(3000, 6000));
        Path saved = folder.resolve("model.bin");
        Path scores = folder.resolve("scores");
        Cli.run("replay", train, "--time", "at", "--ignore", "truth", "--save", saved, "--json")
                .json();
        JsonNode whole = Cli.run(
                        "replay",
                        train,
                        "--time",
                        "at",
                        "--test",
                        test,
                        "--baseline",
                        "truth",
                        "--by",
                        "site",
                        "--json",
                        "--predictions",
                        scores)
                .json();
        JsonNode loaded =
                Cli.run("replay", "--load", saved, "--test", test, "--json").json();

        List<String> served = Files.readAllLines(scores);
        ToDoubleBiFunction<IntPredicate, IntToDoubleFunction> loss = (among, p) -> IntStream.range(0, 3000)
                .filter(among)
                .mapToDouble(t ->
                        -Math.log(rows.get(3000 + t).startsWith("1") ? p.applyAsDouble(t) : 1 - p.applyAsDouble(t)))
                .average()
                .orElseThrow();
        double ours = loss.applyAsDouble(t -> true, t -> Double.parseDouble(served.get(t)));
        double theirs = loss.applyAsDouble(
                t -> true, t -> Double.parseDouble(rows.get(3000 + t).split(",")[4]));
        assertThat(Stream.of("/test/logLoss", "/baseline/logLoss", "/baseline/difference/mean", "/by/values/0/logLoss")
                        .mapToDouble(path -> whole.at(path).asDouble())
                        .toArray())
                .containsExactly(
                        new double[] {
                            ours,
                            theirs,
                            ours - theirs,
                            loss.applyAsDouble(t -> t % 2 == 0, t -> Double.parseDouble(served.get(t)))
                        },
                        within(1e-9));
        assertThat(whole.at("/baseline/verdict").asString()).isEqualTo("worse");
        assertThat(loaded.path("test")).isEqualTo(whole.path("test"));
        assertThat(List.of(
                        whole.path("examples").asInt(), loaded.path("examples").asInt()))
                .containsExactly(3000, 0);
    }

    @Test
    void eachOfSeveralSettingsGetsWhatItWouldAlone() throws IOException {
        Path log = file(
                "log.csv",
                IntStream.range(0, 600)
                        .mapToObj(t -> (t * t % 7 == 1 ? 1 : 0) + ",g" + t % 7 + "|h" + t % 11)
                        .collect(Collectors.joining("\n", "click,genres\n", "")));
        String list = Rows.json("{'features':{'fields':{'genres':'list'}}}");
        JsonNode both = Cli.run(
                        "replay",
                        log,
                        "--settings",
                        "{}",
                        "--settings",
                        "@" + file("list.json", list),
                        "--json",
                        "--report",
                        folder.resolve("report.html"))
                .json();

        assertThat(both.path("1: plain auto"))
                .isEqualTo(Cli.run("replay", log, "--json").json());
        assertThat(((ObjectNode) both.path("2: list.json auto"))
                        .remove("againstFirst")
                        .path("verdict")
                        .isString())
                .isTrue();
        assertThat(both.path("2: list.json auto"))
                .isEqualTo(Cli.run("replay", log, "--settings", list, "--json").json());
        assertThat(both.at("/2: list.json auto/features").asInt())
                .isLessThan(both.at("/1: plain auto/features").asInt());
    }

    @Test
    void fieldImportanceSeesAFieldWhosePeriodIsEight() throws IOException {
        var random = new SplittableRandom(2);
        Path log = file(
                "log.csv",
                IntStream.range(0, 4000)
                        .mapToObj(t -> (random.nextDouble() < (t % 2 == 0 ? 0.6 : 0.05) ? 1 : 0) + ",p" + t % 8 + ",n"
                                + random.nextInt(9))
                        .collect(Collectors.joining("\n", "click,slot,noise\n", "")));
        Path report = folder.resolve("report.html");
        Cli.run("replay", log, "--report", report);
        assertThat(report).content().containsPattern("<table><tr><td>slot</td><td>1\\.\\d+");
    }

    @Test
    void aTableWithNeitherHeaderNorLabelIsReadRightlyOrRefused() throws IOException {
        Path saved = folder.resolve("model.bin");
        Cli.run("replay", file("train.tsv", "1\tx\t1\tp\n0\ty\t0\tq\n".repeat(50)), "--no-header", "--save", saved);
        Function<List<String>, Cli> score = flags -> Cli.run(Stream.concat(
                        Stream.of("replay", "--load", saved, "--no-header", "--predictions", folder.resolve("scores")),
                        flags.stream())
                .toArray());
        var results = new ArrayList<String>();
        for (List<String> flags : List.of(
                List.of("--test", file("labelled.tsv", "0\tx\t1\tp").toString()),
                List.of("--test", file("bare.tsv", "x\t1\tp").toString()),
                List.of(folder.resolve("bare.tsv").toString(), "--no-label"))) {
            assertThat(score.apply(flags).status()).isZero();
            results.add(Files.readString(folder.resolve("scores")));
        }
        assertThat(results).containsOnly(results.get(0));
        assertThat(score.apply(List.of("--test", file("unclear.tsv", "1\t1\tp").toString()))
                        .err())
                .contains("3 columns", "--no-label");
    }

    @Test
    void rowsWithNoLabelAreNeverLearnedAndOddTimesOrFieldsAreSaid() throws IOException {
        Path log = file("log.csv", "click,at,shop\n1,2026010100,a\n0,2026010105,b\n");
        Path saved = folder.resolve("model.bin");
        assertThat(Cli.run("replay", log, "--time", "at", "--delay", "1h", "--save", saved)
                        .err())
                .contains("'2026010100' is read as seconds", "less time than the delay");

        Cli scored =
                Cli.run("replay", file("a.vw", "1 |shop a\n"), "--load", saved, "--no-label", "--by", "shpo", "--json");
        assertThat(scored.json().path("examples").asInt()).isZero();
        assertThat(scored.err()).contains("a value in 'shpo'");
    }

    @Test
    void droppedAndBlankRowsAreSaidAndCanBeAligned() throws IOException {
        Path log = file("log.csv", "user,click\nu1,1\n,\nu2,maybe\n\nu1,0\nu3,\n");
        Path scores = folder.resolve("scores");
        assertThat(Cli.run("replay", log, "--id", "user", "--skip-invalid", "--predictions", scores)
                        .err())
                .contains("1 rows were dropped, because their id", "--align");
        assertThat(Cli.run("replay", log, "--skip-invalid", "--predictions", scores, "--align")
                        .err())
                .doesNotContain("--align");
        assertThat(Files.readAllLines(scores))
                .map(String::isEmpty)
                .containsExactly(false, true, true, true, false, true);
    }

    @Test
    void everyFormatGetsTheWarningsAboutColumns() throws IOException {
        Function<String, String> lines = pattern -> IntStream.range(0, 300)
                .mapToObj(t -> Rows.json(pattern, t % 5 == 0 ? 1 : 0, 170_000_000 + t, t % 3))
                .collect(Collectors.joining("\n"));
        assertThat(Cli.run("replay", file("a.vw", lines.apply("%1$d |f ts:%2$d paid=%1$d shop=%3$d")))
                        .err())
                .contains("'ts' in 'f' is new in nearly every row", "'paid' in 'f' gives the label away")
                .doesNotContain("'shop'");
        assertThat(Cli.run(
                                "replay",
                                file(
                                        "a.jsonl",
                                        lines.apply("{'label':%1$d,'features':{'ts':%2$d,'paid':%1$d,'price':'1,"
                                                + "200','v':[0.5,0.%3$d]}}")))
                        .err())
                .contains("--ignore 'ts'", "'paid' gives the label away", "thousands separators", "the kind vector");
    }

    @Test
    void theReportSaysWhichLearnerIsBetterByNameAndLeavesTheColdStartOut(@TempDir Path folder) throws IOException {
        var random = new SplittableRandom(1);
        var text = new StringBuilder("click,site,at\n");
        for (int row = 0; row < 4000; row++) {
            text.append(random.nextDouble() < (row % 2 == 0 ? 0.6 : 0.1) ? 1 : 0)
                    .append(",s" + row % 2 + "," + (1_700_000_000 + row) + "\n");
        }
        Path report = folder.resolve("report.html");
        JsonNode seeing = Cli.run(
                        "replay",
                        Files.writeString(folder.resolve("log.csv"), text),
                        "--time",
                        "at",
                        "--delay",
                        "1000s",
                        "--settings",
                        Rows.json("{'memory':'4MiB','features':{'fields':{'site':'ignore'}}}"),
                        "--settings",
                        Rows.json("{'memory':'4MiB'}"),
                        "--report",
                        report,
                        "--json")
                .json()
                .path("2: plain auto");

        assertThat(Files.readString(report)).contains("2: plain auto is better than 1: site=ignore auto");
        assertThat(seeing.at("/onceWarm/examples").asInt()).isBetween(2850, 3000);
        assertThat(seeing.at("/onceWarm/normalizedEntropy").asDouble()).isLessThan(0.85);
        assertThat(seeing.path("normalizedEntropy").asDouble()).isGreaterThan(1);
    }
}
