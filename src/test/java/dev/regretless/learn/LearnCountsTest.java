package dev.regretless.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateDigest;
import dev.regretless.support.Rows;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LearnCountsTest {
    private static final double[] RATES = {0.004, 0.03, 0.15};

    static Stream<String> learners() {
        return Stream.of("'auto'", "'ftrl'", "'bayes'", "'ons'", "'ftal'", "'aioli'", "'ogd'");
    }

    private static Learner learner(String type) {
        return Rows.settings("{'learner':{'type':%s}}", type).learner().create(true, 1 << 20);
    }

    private static Features ad(int ad) {
        var x = new Features();
        x.add(Hashes.pair(7, ad), Tags.of(Hashes.of("ad"), Tags.CATEGORY), 1);
        x.add(Features.INTERCEPT_KEY, Tags.of(Features.INTERCEPT_KEY, Tags.NUMERIC), 1);
        return x;
    }

    @ParameterizedTest
    @MethodSource("learners")
    void servesNearTheTrueRatesWhateverTheSizeOfTheCounts(String type) {
        for (double impressions : new double[] {500, 5000, 1e9}) {
            Learner learner = learner(type);
            var random = new Random(1);
            int rows = impressions < 1000 ? 600 : 180;
            List<DoubleSummaryStatistics> ratios =
                    Stream.generate(DoubleSummaryStatistics::new).limit(3).toList();
            for (int row = 0; row < rows; row++) {
                int ad = row % 3;
                double expected = impressions * RATES[ad];
                double clicks = Math.max(0, Math.rint(expected + random.nextGaussian() * Math.sqrt(expected)));
                double before = learner.logit(ad(ad));
                assertThat(learner.learnCounts(ad(ad), clicks, impressions - clicks))
                        .isEqualTo(before);
                if (row >= 2 * rows / 3) {
                    ratios.get(ad).accept(Logistic.sigmoid(before) / RATES[ad]);
                }
            }
            for (DoubleSummaryStatistics served : ratios) {
                assertThat(served.getAverage()).as("in rows of %s", impressions).isBetween(0.75, 1.25);
                assertThat(served.getMax() / served.getMin())
                        .as("in rows of %s", impressions)
                        .isLessThan(2);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("learners")
    void oneShowingIsOneLabelledExample(String type) {
        Learner counted = learner(type);
        Learner labelled = learner(type);
        for (int row = 0; row < 200; row++) {
            int clicks = row % 7 == 0 ? 1 : 0;
            counted.learnCounts(ad(row % 3), clicks, 1 - clicks);
            labelled.learn(ad(row % 3), clicks == 1, 1);
        }
        assertThat(StateDigest.of(counted::write)).isEqualTo(StateDigest.of(labelled::write));
    }

    @ParameterizedTest
    @MethodSource("learners")
    void goesOnLearningAfterTheHeaviestRowsThatTheLimitsAllow(String type) {
        Learner learner = learner(type);
        learner.learnCounts(ad(0), 0, 1e21);
        learner.learnCounts(ad(1), 1e15, 0);
        learner.learnCounts(ad(2), 1e-300, 1e-300);
        DoubleSupplier error = () ->
                Math.abs(learner.logit(ad(0)) - Math.log(1 / 9.0)) + Math.abs(learner.logit(ad(1)) - Math.log(1 / 9.0));
        double before = error.getAsDouble();
        for (int row = 0; row < 20; row++) {
            learner.learnCounts(ad(row % 2), 1e14, 9e14);
        }
        assertThat(error.getAsDouble()).isLessThan(0.9 * before);
    }

    @Test
    void theOneDimensionalLearnerPlaysItsClosedForm() {
        Learner learner = learner("'ftrl-1d','radius':4");
        var x = new Features();
        x.add(1, Tags.NUMERIC, 1);
        learner.learnCounts(x, 4e6, 996e6);
        assertThat(learner.logit(x)).isCloseTo(Math.log((4e6 + 0.5) / (996e6 + 0.5)), within(1e-12));
    }
}
