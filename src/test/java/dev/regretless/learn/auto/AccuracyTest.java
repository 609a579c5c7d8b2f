package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.support.HashedLog;
import dev.regretless.support.SimulatedLog;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds {@code auto} to the progressive log losses of release 0.2.0. Lists of figures are for the seeds from 1 up. The
 * long runs are made only where the public logs are given, as in CI.
 */
@Tag("slow")
class AccuracyTest {
    private static final Map<String, Double> PUBLIC_STREAMS = Map.of(
            "criteo-45k", 0.506520,
            "criteo-10k", 0.462039,
            "avazu-10k", 0.418116,
            "ipinyou", 0.0373633,
            "talkingdata", 0.00783469,
            "kuairand", 0.595543);

    private static Learner auto() {
        return new Auto(Constants.RELEASED, true, true, true, 1 << 28);
    }

    /** Returns how far each seed's loss is above its released figure, as a share of that figure. */
    private static DoubleSummaryStatistics changes(String released, IntToDoubleFunction lossOfSeed) {
        String[] figures = released.split(" +");
        return IntStream.range(0, figures.length)
                .mapToDouble(at -> lossOfSeed.applyAsDouble(at + 1) / Double.parseDouble(figures[at]) - 1)
                .summaryStatistics();
    }

    @Test
    void onThePublicStreamsItIsAsGoodOnAverageAndNowhereMuchWorse() {
        DoubleSummaryStatistics changes = PUBLIC_STREAMS.entrySet().stream()
                .mapToDouble(
                        stream -> HashedLog.ofPublic(stream.getKey()).progressiveLoss(auto()) / stream.getValue() - 1)
                .summaryStatistics();

        assertThat(changes.getAverage()).isLessThan(0.0005);
        assertThat(changes.getMax()).isLessThan(0.001);
    }

    @ParameterizedTest
    @CsvSource({"TASTE,    0.466165 0.454738 0.390327, 0.005", "ADDITIVE, 0.444581 0.418521 0.342148, 0.002"})
    @EnabledIfSystemProperty(named = "regretless.data", matches = ".+")
    @Tag("slow")
    void onTheSimulatedLogsItGainsWhatThereIsToGain(SimulatedLog.Kind kind, String released, double most) {
        DoubleSummaryStatistics changes = changes(released, seed -> {
            Learner auto = auto();
            double loss = HashedLog.of("", SimulatedLog.full(kind, seed).csv()).progressiveLoss(auto);
            if (kind == SimulatedLog.Kind.ADDITIVE) {
                assertThat(auto.interactions().orElseThrow().crosses()).isEmpty();
            }
            return loss;
        });

        assertThat(changes.getMax()).isLessThan(most);
    }

    /** In about one log in ten, a pair that stands in for the true one is adopted first, which costs 1%. */
    @Test
    @Tag("slow")
    void onHabitItGainsWhatThereIsToGain() {
        DoubleSummaryStatistics changes = changes(
                "0.433375 0.428182 0.389465 0.401080 0.464055 0.368566 0.427801 0.419241 0.447395 0.419672",
                seed -> HashedLog.of(
                                "",
                                SimulatedLog.full(SimulatedLog.Kind.HABIT, seed).csv())
                        .progressiveLoss(auto()));
        assertThat(changes.getAverage()).isLessThan(0.0025);
    }

    /** The loss counts from the middle of the log, which is where a shift comes. */
    @ParameterizedTest
    @CsvSource({
        "SHIFT, 0.410783 0.428617 0.342232 0.418562 0.391081",
        "JUMPS, 0.425208 0.438302 0.293724 0.352897 0.476748",
        "WALK,  0.416362 0.430211 0.328162 0.405413 0.409099"
    })
    void itFollowsARealChangeAsFast(SimulatedLog.Kind kind, String released) {
        DoubleSummaryStatistics changes = changes(released, seed -> {
            HashedLog log = HashedLog.of("", SimulatedLog.full(kind, seed).csv());
            return log.progressiveLoss(auto(), log.rows().count() / 2);
        });

        assertThat(changes.getAverage()).isLessThan(0.001);
        assertThat(changes.getMax()).isLessThan(0.002);
    }

    @Test
    @EnabledIfSystemProperty(named = "regretless.data", matches = ".+")
    void aFeatureThatHasBeenSeenAHundredMillionTimesStillLearns() {
        Learner auto = new Auto(Constants.RELEASED, true, false, true, 1 << 20);
        var x = new Features();
        x.add(1, Tags.CATEGORY + 8, 1);
        var random = new SplittableRandom(1);
        for (int row = 0; row < 20_000; row++) {
            auto.learnCounts(x, 5, 4995);
        }
        for (int t = 0; t < 2_000_000; t++) {
            auto.learn(x, random.nextDouble() < 0.0015, 1);
        }
        assertThat(Logistic.sigmoid(auto.logit(x))).isCloseTo(0.0015, withinPercentage(10));
    }
}
