package dev.regretless.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.format.row.Format;
import dev.regretless.learn.dense.Ftrl1d;
import dev.regretless.learn.math.BallSolver;
import dev.regretless.learn.math.Covariance;
import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import dev.regretless.model.Model;
import dev.regretless.support.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;

class KnownValuesTest {
    @Test
    void ftrlGivesVowpalWabbitsPredictions() {
        var model = new Model(Rows.settings("{'learner':{'type':'ftrl','alpha':0.5,'beta':1,'l1':0,'l2':0},"
                + "'features':{'crosses':[['user','ad']]}}"));
        double[] scores = Rows.train(model, Format.VW, """
                1 |user age:0.5 city:paris |ad id7
                -1 2 |user age:0.25 city:rome |ad id7
                -1 |user city:paris |ad id9
                1 1 0.5 't4|user age:0.5 city:paris |ad id7
                'q|user age:0.5 city:paris |ad id7
                """);
        assertThat(scores).containsExactly(new double[] {0.5, 0.594677, 0.518409, 0.594151, 0.587916}, within(1e-6));
    }

    @Test
    void aioliGivesThePapersLogits() {
        var model = new Model(Rows.settings(
                "{'learner':{'type':'aioli','radius':5,'maxNorm':1,'lambda':0.04},'features':{'intercept':false}}"));
        double[] scores = Rows.train(model, Format.LIBSVM, "1 1:1\n0 1:.6 2:.8\n1 2:1\n1 1:.6 2:-.8\n0 1:1");
        assertThat(DoubleStream.of(scores).map(p -> Math.log(p / (1 - p))).toArray())
                .containsExactly(
                        new double[] {0, 0.3844972066, -0.8433413363, -0.0991453952, 0.7366659902}, within(1e-9));
    }

    /** ln Beta(λ, λ) − ln Beta(P + λ, N + λ), by the rising factorials. */
    private static double betaLoss(double lambda, int agreed, int disagreed) {
        ToDoubleBiFunction<Double, Integer> rising = (from, count) ->
                IntStream.range(0, count).mapToDouble(i -> Math.log(from + i)).sum();
        return rising.applyAsDouble(2 * lambda, agreed + disagreed)
                - rising.applyAsDouble(lambda, agreed)
                - rising.applyAsDouble(lambda, disagreed);
    }

    @Test
    void theOneDimensionalLossIsABetaFunctionInAnyOrder() {
        var rows = new ArrayList<>(Collections.nCopies(50, "1 1:1"));
        rows.addAll(Collections.nCopies(20, "0 1:-1"));
        rows.addAll(Collections.nCopies(30, "0 1:1"));
        for (int seed = 0; seed < 5; seed++) {
            Collections.shuffle(rows, new Random(seed));
            var model = new Model(Rows.settings("{'learner':{'type':'ftrl-1d','radius':5}}"));
            Rows.train(model, Format.LIBSVM, String.join("\n", rows));
            assertThat(model.status().tally().total().loss())
                    .isCloseTo(betaLoss(1 / Math.sqrt(5), 70, 30), within(1e-9));
        }
    }

    @Test
    void theOneDimensionalWorstCaseAndBoundAtAMillionSteps() {
        int steps = 1_000_000;
        double worst = 0;
        double bound = 0;
        for (int agreed : new int[] {0, 1, 1000, 6693, 20_000, steps / 2}) {
            var learner = new Ftrl1d(5, 1 << 20);
            var x = new Features();
            x.add(1, Tags.NUMERIC, 1);
            double loss = 0;
            for (int t = 0; t < steps; t++) {
                loss += Logistic.loss(learner.learn(x, t < agreed, 1), t < agreed);
            }
            double best = Math.max(-5, Math.log((double) agreed / (steps - agreed)));
            worst = Math.max(
                    worst, loss - agreed * Logistic.loss(best, true) - (steps - agreed) * Logistic.loss(best, false));
            bound = Math.max(bound, learner.bound().orElseThrow());
        }
        assertThat(worst).isCloseTo(7.21, within(0.005));
        assertThat(bound).isCloseTo(35.573, within(0.0005));
    }

    /** The nearest point u of the ball has ‖u‖ = B, and A(v − u) = νu for some ν ≥ 0. */
    @Test
    void theProjectionMeetsItsOptimalityConditions() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 300; round++) {
            int d = 1 + random.nextInt(12);
            var inverse = Covariance.batched();
            inverse.grow(d, i -> 1);
            DMatrixRMaj a = CommonOps_DDRM.identity(d);
            for (int term = 0; term < 20 + round % 4; term++) {
                double[] g = IntStream.range(0, d)
                        .mapToDouble(i -> random.nextGaussian() * Math.pow(10, i % 3 - 1))
                        .toArray();
                double[] q = new double[d];
                inverse.times(g, q);
                inverse.subtract(1 / (1 + Vectors.dot(g, q)), q);
                CommonOps_DDRM.multAddTransB(new DMatrixRMaj(g), new DMatrixRMaj(g), a);
            }
            double[] v = random.doubles(d, 2, 9).toArray();
            double[] u = BallSolver.project(v.clone(), inverse, 1.5);
            Vectors.addScaled(v, -1, u);
            double[] pull = CommonOps_DDRM.mult(a, new DMatrixRMaj(v), null).data;
            assertThat(Vectors.norm(u)).isCloseTo(1.5, within(1e-9));
            assertThat(Vectors.dot(pull, u) / (Vectors.norm(pull) * 1.5)).isCloseTo(1, within(1e-9));
        }
    }

    @Test
    void thePlainLogarithmAgreesWithTheLibrarys() {
        new SplittableRandom(1)
                .doubles(100_000, -600, 600)
                .forEach(y -> assertThat(Logarithm.of(Math.exp(y))).isCloseTo(y, within(2e-12)));
        assertThat(Logarithm.of(1)).isZero();
    }

    @Test
    void thePlainExponentialIsWithinTwoUlpOfTheLibrarys() {
        var random = new SplittableRandom(1);
        DoubleStream.concat(random.doubles(50_000, -760, 709), random.doubles(50_000, -2, 2))
                .forEach(x -> assertThat(Math.abs(Exponential.of(x) - StrictMath.exp(x)))
                        .isLessThanOrEqualTo(2 * Math.ulp(StrictMath.exp(x))));
        assertThat(Exponential.of(0)).isOne();
        assertThat(Exponential.of(Double.NEGATIVE_INFINITY)).isZero();
    }
}
