package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.learn.math.Logarithm;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The small pieces of arithmetic, against closed forms and the JDK. */
class LabelsTest {
    @ParameterizedTest
    @CsvSource({"30, 2970, 0, 2", "30, 2970, -9, 0.5", "1e9, 0, -30, 1", "0, 1e21, 3, 1e-9", "4, 996, 20, 100"})
    void anImplicitStepEndsWhereItsOwnGradientLeadsAndNeverPassesTheLabelsRate(
            double clicks, double others, double logit, double reach) {
        double move =
                -reach * new Labels(clicks, others, true).forStep(logit, reach).gradient();
        DoubleUnaryOperator error =
                at -> at + reach * (others / (1 + Math.exp(-logit - at)) - clicks / (1 + Math.exp(logit + at)));
        assertThat(error.applyAsDouble(move - 0.001)).isNegative();
        assertThat(error.applyAsDouble(move + 0.001)).isPositive();
        assertThat(move / (Math.log(clicks / others) - logit)).isBetween(0.0, 1.0);
    }

    @Test
    void theBatchesOfARowAddUpToItAndVaryAsShuffledExamplesWould() {
        var firstClicks = new DoubleSummaryStatistics();
        var squares = new DoubleSummaryStatistics();
        for (int seed = 0; seed < 4000; seed++) {
            List<Labels> batches = new ArrayList<>();
            CountSplitter.split(30, 970, 100, seed, batches::add);
            assertThat(batches.stream().mapToDouble(Labels::clicks).sum()).isEqualTo(30);
            assertThat(batches.stream().mapToDouble(Labels::others).sum()).isEqualTo(970);
            firstClicks.accept(batches.get(0).clicks());
            squares.accept(Math.pow(batches.get(0).clicks() - 3, 2));
        }
        assertThat(firstClicks.getAverage()).isCloseTo(3, within(0.1));
        assertThat(squares.getAverage()).isCloseTo(100 * 0.03 * 0.97 * 900 / 999, withinPercentage(7));
    }

    @Test
    void theRoughLogarithmsAreAsNearAsTheySay() {
        new SplittableRandom(1).doubles(20_000, -40, 40).forEach(log -> {
            assertThat(Logarithm.roughly(Math.exp(log))).isCloseTo(log, within(0.006));
            assertThat(Logarithm.coarsely(Math.exp(log))).isCloseTo(log, within(0.06));
        });
    }
}
