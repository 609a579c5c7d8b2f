package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.join.FeedFault;
import dev.regretless.measure.regret.Regret;
import dev.regretless.service.view.SummaryView;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CountedRowsTest {
    private static Event.Rows examples(List<String> lines) {
        return Rows.event(Feed.EXAMPLES, lines);
    }

    private static String counted(int ad, long clicks, long impressions) {
        return Rows.json("{'features':{'ad':'a%d'},'clicks':%d,'impressions':%d,'weight':2}", ad, clicks, impressions);
    }

    private static Stream<String> oneByOne(int ad, int clicks, int impressions) {
        return IntStream.range(0, impressions)
                .mapToObj(i -> Rows.json("{'features':{'ad':'a%d'},'label':%b,'weight':2}", ad, i < clicks));
    }

    private static LoggedModel frozenAfterTraining() throws IOException {
        var logged = new LoggedModel(Rows.settings("{'learner':{'type':'ftrl'},'negativeSampleRate':0.25}"));
        logged.apply(0, new Event.AddChallenger("other", Map.of("learner", Map.of("type", "bayes"))));
        logged.apply(0, examples(Rows.examples(0, 300)));
        logged.apply(0, new Event.Freeze(true));
        return logged;
    }

    @Test
    void theMetersOfAFrozenModelAgreeWithTheSameExamplesSentOneByOne() throws IOException {
        LoggedModel byCounts = frozenAfterTraining();
        LoggedModel byRows = frozenAfterTraining();
        String learned = byCounts.model().checksum();
        byCounts.apply(0, examples(List.of(counted(0, 30, 400), counted(1, 0, 250), counted(2, 9, 9))));
        byRows.apply(
                0,
                examples(Stream.of(oneByOne(0, 30, 400), oneByOne(1, 0, 250), oneByOne(2, 9, 9))
                        .flatMap(it -> it)
                        .toList()));
        byCounts.restart();

        assertThat(byCounts.model().checksum()).isEqualTo(learned);
        assertThat(figures(byCounts.model()))
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-8, Double.class)
                .isEqualTo(figures(byRows.model()));
    }

    private static List<Object> figures(Model model) {
        return List.of(
                SummaryView.of(model, Regret.UNKNOWN),
                model.status().challengers().stream()
                        .map(ChallengerStatus::standing)
                        .toList(),
                model.recentLosses().against(model.recentLosses()));
    }

    @Test
    void aRowIsScoredOnceAndItsRegretIsThatOfTheClosedForm() throws IOException {
        var model = new Model(Rows.settings("{'learner':{'type':'ftrl-1d'},'features':{'fields':{'*':'numeric'}}}"));
        Rows.train(model, Format.CSV, "x,clicks,impressions\n1,100,1000");
        double regret = 1000 * (Math.log(2) + 0.1 * Math.log(0.1) + 0.9 * Math.log(0.9));

        Regret solved = Rows.restarted(model).regretProblem().solve(() -> true);
        assertThat(model.status().tally().total().loss()).isCloseTo(1000 * Math.log(2), within(1e-9));
        assertThat(solved.window().examples()).isEqualTo(1000);
        assertThat(regret)
                .isBetween(solved.window().lower(), solved.window().upper())
                .isCloseTo(solved.window().lower(), within(0.1));
        assertThat(regret)
                .isBetween(solved.lifetime().lower(), solved.lifetime().upper());
    }

    @Test
    void noBoundIsClaimedEvenWhereEachStepHasWeightOne() {
        var model = new Model(Rows.settings("{'learner':{'type':'ftrl-1d'},'features':{'fields':{'*':'numeric'}}}"));
        Rows.train(model, Format.CSV, "x,clicks,impressions\n1,1,1");
        assertThat(model.regretProblem().solve(() -> true).bound()).isNotNull();
        Rows.train(model, Format.CSV, "x,clicks,impressions\n1,1,2");
        assertThat(model.regretProblem().solve(() -> true).bound()).isNull();
    }

    @Test
    void theRegretWindowKeepsTheFewestWholeRowsThatFillIt() throws IOException {
        var model = new Model(Rows.settings("{'learner':{'type':'ftrl'},'regret':{'window':5}}"));
        Rows.train(model, Format.CSV, "a,clicks,impressions\np,1,900\nq,1,2\nr,1,2\ns,1,2");
        Model restarted = Rows.restarted(model);
        assertThat(restarted.regretProblem().solve(() -> true).window().examples())
                .isEqualTo(6);
        assertThat(restarted.stateChecksum()).isEqualTo(model.stateChecksum());
    }

    @Test
    void oneRowCanWarmAModelAndIsJudgedByThePriorRate() {
        var model = new Model(Rows.settings("{'priorRate':0.02}"));
        double[] scores = Rows.train(model, Format.CSV, "ad,clicks,impressions\na,19,1000");
        assertThat(scores[0]).isCloseTo(0.02, within(1e-12));
        assertThat(model.status().warm()).isFalse();
        Rows.train(model, Format.CSV, "ad,clicks,impressions\na,1,50");
        assertThat(model.status().warm()).isTrue();
    }

    @Test
    void theGuardPassesAHealthyReportAndNoticesOneWithoutClicks() throws IOException {
        var logged = new LoggedModel(Rows.settings("{'learner':{'type':'ftrl'}}"));
        var random = new Random(1);
        for (int row = 0; row < 600; row++) {
            int ad = random.nextInt(40);
            double expected = 3000 * 0.004 * Math.pow(1.097, ad);
            logged.apply(
                    0,
                    examples(List.of(
                            counted(ad, Math.round(expected + random.nextGaussian() * Math.sqrt(expected)), 3000))));
            assertThat(logged.join().feeds().faults()).as("after row %d", row).isEmpty();
        }
        logged.apply(
                0,
                examples(IntStream.range(0, 200)
                        .mapToObj(row -> counted(row % 40, 0, 3000))
                        .toList()));
        assertThat(logged.join().feeds().faults()).containsExactly(FeedFault.LABELS_SHORT);
    }

    @Test
    void oneImpressionIsLoggedAsTheLabelThatItIs() {
        assertThat(new TimedEvent(0, examples(List.of(counted(0, 1, 1)))).encode())
                .isEqualTo(new TimedEvent(0, examples(oneByOne(0, 1, 1).toList())).encode());
    }
}
