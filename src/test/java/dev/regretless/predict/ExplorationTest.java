package dev.regretless.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplorationTest {
    private static final int DRAWS = 20_000;

    /** Candidates from nearly certain to nearly unknown, of which the first two tie. */
    private static double[][] market(SplittableRandom random, int size) {
        double[] means = random.doubles(size, -5, -4).toArray();
        double[] deviations = random.doubles(size, -4, 1).map(Math::exp).toArray();
        means[1] = means[0];
        deviations[1] = deviations[0];
        return new double[][] {means, deviations};
    }

    private static int first(double[] scores) {
        return IntStream.range(0, scores.length)
                .reduce((best, next) -> scores[next] > scores[best] ? next : best)
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 10, 50})
    void aPropensityIsTheFrequencyOfWinning(int size) {
        var random = new SplittableRandom(size);
        double[][] market = market(random, size);
        var exploration = new Exploration(market[0], market[1]);
        double[] reported = new double[size];
        double[] won = new double[size];
        for (int draw = 0; draw < DRAWS; draw++) {
            Exploration.Draw drawn = exploration.draw(random);
            reported[first(drawn.scores())] = drawn.propensity();
            won[first(drawn.scores())] += 1.0 / DRAWS;
        }

        assertThat(reported).containsExactly(won, within(0.015));
    }

    /** The twin draws every candidate's value, and takes the highest. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 10, 50, 200})
    void theChancesAreThoseOfThompsonSampling(int size) {
        var random = new SplittableRandom(size);
        double[][] market = market(random, size);
        double[] won = new double[size];
        double[] values = new double[size];
        for (int draw = 0; draw < DRAWS; draw++) {
            double kind = random.nextDouble();
            double width = kind < 0.04 ? 0.8 : kind < 0.12 ? 0.43 : 0.21;
            Arrays.setAll(values, i -> market[0][i] + width * market[1][i] * random.nextGaussian());
            won[first(values)] += 1.0 / DRAWS;
        }

        assertThat(new Exploration(market[0], market[1]).chances()).containsExactly(won, within(0.03));
    }

    @Test
    void candidatesThatAreCertainAndEqualTakeTurns() {
        assertThat(new Exploration(new double[] {-3, -3, -4}, new double[3]).chances())
                .containsExactly(new double[] {0.5, 0.5, 0}, within(1e-9));
    }
}
