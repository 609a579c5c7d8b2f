package dev.regretless.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Example;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.regret.Regret;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetersTest {
    @Test
    void theAucIsTheShareOfPairsInTheRightOrder() {
        var random = new SplittableRandom(1);
        var auc = new ScoreHistogram();
        Map<Boolean, List<Double>> logits = random.doubles(3000, -6, 2)
                .boxed()
                .collect(Collectors.partitioningBy(z -> random.nextDouble() < Logistic.sigmoid(z)));
        assertThat(auc.auc()).isNull();
        logits.forEach((click, all) -> all.forEach(z -> auc.add(z, click, 1)));
        long ordered = logits.get(true).stream()
                .mapToLong(z ->
                        logits.get(false).stream().filter(other -> other < z).count())
                .sum();
        assertThat(auc.auc())
                .isCloseTo(
                        (double) ordered
                                / logits.get(true).size()
                                / logits.get(false).size(),
                        within(1e-4));
    }

    @Test
    void constantRegretIsAgainstTheBestRateInHindsight() {
        var tally = new Tally();
        tally.add(0.5, Math.log(2), true, 1, 1);
        tally.add(0.5, Math.log(2), false, 3, 1);
        assertThat(Regret.UNKNOWN.with(tally).constant())
                .isCloseTo(4 * Math.log(2) + Math.log(0.25) + 3 * Math.log(0.75), within(1e-12));
    }

    /** Each predictor is the truth plus noise of its own. */
    private static long winners(double firstNoise, double secondNoise) {
        return IntStream.range(0, 200)
                .filter(seed -> {
                    var random = new SplittableRandom(seed);
                    var contest = new Contest();
                    var row = new Example();
                    boolean named = false;
                    for (int t = 1; t <= 20_000; t++) {
                        double z = -2 + random.nextGaussian();
                        double first = z + firstNoise * random.nextGaussian();
                        double second = z + secondNoise * random.nextGaussian();
                        row.setLabel(random.nextDouble() < Logistic.sigmoid(z));
                        contest.add(first, second, row, 1);
                        named |= t % 50 == 0 && contest.standing().verdict() != Contest.Verdict.UNDECIDED;
                    }
                    return named;
                })
                .count();
    }

    @Test
    void equallyGoodPredictorsWatchedAfterEveryBatchRarelyGetAWinner() {
        assertThat(winners(0.4, 0.4)).isLessThanOrEqualTo(16);
    }

    @Test
    void theVerdictLeavesAWarmUpOutThatStillOutweighsTheLaterGain() {
        var random = new SplittableRandom(1);
        var contest = new Contest();
        var row = new Example();
        for (int t = 0; t < 20_000; t++) {
            double z = -2 + random.nextGaussian();
            row.setLabel(random.nextDouble() < Logistic.sigmoid(z));
            contest.add(z + 0.5 * random.nextGaussian(), t < 3000 ? 0 : z, row, 1);
        }
        assertThat(contest.standing().difference().lower()).isPositive();
        assertThat(contest.standing().laterExamples()).isEqualTo(12_000);
        assertThat(contest.standing().verdict()).isEqualTo(Contest.Verdict.BETTER);
    }

    @Test
    void aClearlyBetterPredictorIsFound() {
        assertThat(winners(0.8, 0.2)).isEqualTo(200);
    }

    /** The highest twentieth is served 0.4 and clicks at 0.2. A fifth ties at 0.1, and a quarter of those count. */
    @Test
    void theTopTenthIsThatOfAClosedFormForAllRowsAndForTheLatest() {
        var scores = new ScoreHistogram();
        var latest = new TopTenth();
        double predicted = 0;
        double clicks = 0;
        for (int t = 0; t < 200_000; t++) {
            double p = t % 20 == 0 ? 0.4 : t % 20 <= 4 ? 0.1 : 0.01;
            boolean click = t / 20 % (p == 0.4 ? 5 : 10) == 0;
            scores.add(Math.log(p / (1 - p)), click, 1);
            double share = latest.add(p, 1);
            predicted += share * p;
            clicks += click ? share : 0;
        }

        assertThat(scores.calibrationOfTop(TopTenth.SHARE)).isCloseTo((0.4 + 0.1) / (0.2 + 0.1), withinPercentage(0.5));
        assertThat(predicted / clicks).isCloseTo((0.4 + 0.1) / (0.2 + 0.1), withinPercentage(0.5));
        assertThat(new ScoreHistogram().calibrationOfTop(TopTenth.SHARE)).isNull();
    }
}
