package dev.regretless.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.format.row.Format;
import dev.regretless.measure.Contest;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.support.Cli;
import dev.regretless.support.PublicData;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The product on public click logs, against what Vowpal Wabbit 9.10 gives on them. */
class PublicDataTest {
    /** Its default's log loss, and that of the best of 125 runs. */
    private static final Map<String, double[]> VOWPAL_WABBIT = Map.of(
            "criteo-45k",
            new double[] {0.51073, 0.50973},
            "criteo-10k",
            new double[] {0.47103, 0.46461},
            "avazu-10k",
            new double[] {0.42273, 0.42068},
            "ipinyou",
            new double[] {0.040088, 0.037585},
            "talkingdata",
            new double[] {0.009561, 0.008113});

    @Test
    void ftrlGivesEachOfVowpalWabbitsPredictions(@TempDir Path directory) throws IOException {
        Path scores = directory.resolve("scores");
        Cli.run(
                        "replay",
                        PublicData.file("vw/criteo-10k.vw.gz"),
                        "--json",
                        "--predictions",
                        scores,
                        "--settings",
                        Rows.json("{'learner':{'type':'ftrl','alpha':0.1,'beta':1,'l1':0.3,'l2':1}}"))
                .json();
        assertThat(Files.readAllLines(scores).stream()
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .hasSize(10_000)
                .containsExactly(
                        PublicData.lines("vw/criteo-10k.ftrl-predictions.txt.gz").stream()
                                .mapToDouble(Double::parseDouble)
                                .toArray(),
                        within(1e-4));
    }

    @Test
    void autoBeatsVowpalWabbitsBestAndOnsComesClose() {
        var ratios = new DoubleSummaryStatistics();
        VOWPAL_WABBIT.forEach((stream, theirs) -> {
            JsonNode ours = Cli.run(
                            "replay",
                            PublicData.file("streams/" + stream + ".csv.gz"),
                            "--json",
                            "--learner",
                            "auto,ons")
                    .json();
            assertThat(ours.at("/auto/logLoss").asDouble())
                    .as(stream)
                    .isLessThan(theirs[0])
                    .isLessThan(theirs[1]);
            ratios.accept(ours.at("/auto/logLoss").asDouble() / theirs[1]);
            assertThat(
                            stream.equals("talkingdata")
                                    ? ours.at("/ons/normalizedEntropy").asDouble()
                                    : ours.at("/ons/logLoss").asDouble() / theirs[1] / 1.01)
                    .as(stream)
                    .isLessThan(1);
            if (stream.matches("criteo.*|avazu.*")) {
                assertThat(ours.at("/auto/calibration").asDouble()).as(stream).isBetween(0.97, 1.03);
            }
            ours.forEach(
                    summary -> assertThat(summary.at("/regret/window/upper").asDouble()
                                    - summary.at("/regret/window/lower").asDouble())
                            .isBetween(0.0, 0.5));
        });
        assertThat(ratios.getAverage()).isLessThan(0.997);
    }

    @ParameterizedTest
    @CsvSource({
        "as-published/criteo-no-header.tsv, 10000, 2182, --no-header",
        "as-published/criteo-kaggle.csv, 4584, 1231, --ignore=Id",
        "as-published/avazu.csv, 9999, 1706, --ignore=id",
        "as-published/open-bandit.csv, 10000, 69,",
        "as-published/rcv1.vw, 1000, 459,",
        "as-published/zero-one-labels.vw, 200, 91,",
        "as-published/many-namespaces.vw, 100, 10,",
        "as-published/agaricus.libsvm, 6513, 3140,",
        "as-published/criteo.libffm, 200, 48,",
        "dense/elec2.csv, 45312, 19237,",
        "dense/weather.csv, 18159, 5698,",
        "dense/a9a.libsvm, 32561, 7841,"
    })
    void aFileAsPublishedReplays(String file, int rows, int clicks, String option) {
        Cli run = Cli.run(Stream.of("replay", PublicData.file(file + ".gz"), "--json", option)
                .filter(Objects::nonNull)
                .toArray());
        assertThat(List.of(
                        run.json().path("examples").asInt(),
                        run.json().path("clicks").asInt()))
                .containsExactly(rows, clicks);
        assertThat(run.json().path("normalizedEntropy").asDouble()).isLessThan(1.15);
        assertThat(run.err()).doesNotContain("gives the label away");
    }

    @Test
    void theOpenBanditSampleHasTooFewClicksToJudgeAPolicyAndSaysSo() {
        Cli run = Cli.run(
                "replay",
                PublicData.file("as-published/open-bandit.csv.gz"),
                "--json",
                "--propensity",
                "propensity_score",
                "--action",
                "item_id");
        assertThat(run.json().at("/offPolicy/unsupported").asString()).contains("count for only");
        assertThat(run.json().at("/offPolicy/loggedClickRate").asDouble()).isBetween(0.0068, 0.007);
    }

    @Test
    void theColumnThatGivesTheLabelAwayEarnsAWarning() {
        Cli run = Cli.run(
                "replay",
                PublicData.file("as-published/talkingdata-with-times.csv.gz"),
                "--json",
                "--label",
                "is_attributed");
        assertThat(List.of(
                        run.json().path("examples").asInt(),
                        run.json().path("clicks").asInt()))
                .containsExactly(100_000, 227);
        assertThat(run.err())
                .contains("'attributed_time' gives the label away", "'click_time' is new in nearly every row")
                .hasLineCount(2);
    }

    @Test
    void aClearlyBetterChallengerIsFoundOnCriteo() throws IOException {
        var model = new Model(Rows.settings("{'learner':{'type':'ftrl','alpha':0.005}}"));
        model.apply(
                new TimedEvent(0, new Event.AddChallenger("auto", Map.of("learner", Map.of("type", "auto")))),
                Delivery.DIRECT);
        Rows.train(model, Format.CSV, String.join("\n", PublicData.lines("streams/criteo-45k.csv.gz")));
        assertThat(model.status().challengers().get(0).standing().verdict()).isEqualTo(Contest.Verdict.BETTER);
    }
}
