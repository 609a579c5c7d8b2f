package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Event;
import dev.regretless.support.HashedLog;
import dev.regretless.support.LateRun;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.PageLog;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.DoubleSummaryStatistics;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The prices of the rows that win, when labels come late. */
@Tag("slow")
class LateLabelsTest {
    /** The losses are those of release 0.2.0 on the second half of the log. */
    @ParameterizedTest
    @CsvSource({
        "CHOICE, 101, 0.326741, 0.02, 0.15, 0.05",
        "ALONE, 102, 0.318581, 0.006, 0.15, 0.05",
        "MOOD, 103, 0.190621, 0.006, 0.15, 0.1"
    })
    void onPagesTheHighestScoresAreTrue(
            PageLog.Kind kind, long seed, double released, double gain, double hundredth, double tenth) {
        HashedLog log = HashedLog.of("", PageLog.csv(kind, seed));

        LateRun run = LateRun.of(
                log,
                new Auto(Constants.RELEASED, true, true, true, 1 << 28),
                log.rows().count() / 2);

        assertThat(run.loss()).isLessThan((1 - gain) * released);
        assertThat(run.topHundredth()).isCloseTo(1, within(hundredth));
        assertThat(run.topTenth()).isCloseTo(1, within(tenth));
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void theyAreTrueThroughTheJoinToo(PageLog.Kind kind) throws IOException {
        var logged = new LoggedModel(Rows.settings("{'priorRate':0.1,'regret':{'window':1}}"));
        var shown = new ExampleBatch();
        var clicked = new ExampleBatch();
        long second = 0;
        var row = new Example();
        for (ExampleBatch.Cursor rows =
                        HashedLog.of("", PageLog.csv(kind, 104)).rows().cursor();
                rows.next(row); ) {
            if (row.time() / 1000 > second && second > 0) {
                logged.apply(1000 * (second + 1), new Event.Rows(Feed.IMPRESSIONS, 0, shown));
                logged.apply(1000 * (second + 1), new Event.Rows(Feed.CLICKS, 0, clicked));
                shown = new ExampleBatch(0);
                clicked = new ExampleBatch(0);
            }
            second = row.time() / 1000;
            boolean click = row.click();
            row.setId(Hashes.pair(1, rows.position()));
            row.setCounts(0, 0);
            shown.add(row);
            if (click) {
                var answer = new Example();
                answer.setId(row.id());
                answer.setTime(row.time());
                clicked.add(answer);
            }
        }

        assertThat(logged.model().status().tally().exampleCount()).isGreaterThan(295_000);
        assertThat(DoubleStream.of(0.01, 0.1).mapToObj(logged.model().scores()::calibrationOfTop))
                .allSatisfy(top -> assertThat(top).isBetween(0.8, 1.25));
    }

    /** Feeds a stage logits that are twice too far from −2, and returns the range of what it makes of −1 in the end. */
    private static DoubleSummaryStatistics correct(int delay, DoubleUnaryOperator served) {
        record Waiting(double logit, double served, boolean click) {}

        var stage = new Calibration(Constants.RELEASED);
        var random = new SplittableRandom(delay);
        var waiting = new ArrayDeque<Waiting>();
        var range = new DoubleSummaryStatistics();
        for (int t = 0; t < 600_000; t++) {
            double truth = -2 + 0.4 * random.nextGaussian();
            double logit = 2 * truth + 2;
            // By the time that it is learned, the model has seen the labels of a row's neighbours.
            boolean click = random.nextDouble() < Logistic.sigmoid(truth);
            waiting.add(new Waiting(logit + (click ? 0.2 : 0), served.applyAsDouble(stage.apply(logit)), click));
            if (t >= delay) {
                Waiting due = waiting.poll();
                stage.add(due.logit, due.served, Labels.of(due.click, 1));
            }
            if (t >= 200_000) {
                range.accept(stage.apply(-1));
            }
        }
        return range;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000, 100_000})
    void theLastStageSettlesOnWhatWasServedHoweverLateTheLabelsAre(int delay) {
        DoubleSummaryStatistics range = correct(delay, Logistic::sigmoid);

        assertThat(range.getMin()).isGreaterThan(-1.62);
        assertThat(range.getMax()).isLessThan(-1.42);
    }

    @Test
    void probabilitiesThatAreNotTheModelsOwnAreLikeNone() {
        assertThat(correct(1000, logit -> 0.01).getAverage())
                .isEqualTo(correct(1000, logit -> Double.NaN).getAverage())
                .isGreaterThan(-1.42);
    }

    @Test
    void theLastStageKeepsTheOrderOfScoresEvenWhenTheLowerOnesGetAllTheClicks() {
        var stage = new Calibration(Constants.RELEASED);
        new SplittableRandom(1).doubles(100_000, -6, 2).forEach(z -> stage.add(z, Double.NaN, Labels.of(z < -2, 1)));

        assertThat(IntStream.range(-400, 400).mapToObj(at -> stage.apply(at / 16.0)))
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
