package dev.regretless.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScoreTest {
    @ParameterizedTest
    @ValueSource(doubles = {-30, -4.6, -0.01, 0, 0.7, 12})
    void aLogitAndItsProbabilityGiveTheClosedForms(double logit) {
        double probability = 1 / (1 + Math.exp(-logit));
        for (Score score : List.of(Score.of(logit), Score.ofProbability(probability))) {
            assertThat(score.logit()).isCloseTo(logit, within(1e-9));
            assertThat(score.probability()).isCloseTo(probability, withinPercentage(1e-10));
            assertThat(score.loss(true)).isCloseTo(Math.log1p(Math.exp(-logit)), within(1e-9));
            assertThat(score.loss(false)).isCloseTo(Math.log1p(Math.exp(logit)), within(1e-9));
        }
    }

    @Test
    void aCertaintyThatProvesWrongHasAFiniteLoss() {
        assertThat(Score.ofProbability(0).loss(true)).isCloseTo(35, within(0.1));
        assertThat(Score.ofProbability(1).loss(false)).isCloseTo(35, within(0.1));
    }
}
