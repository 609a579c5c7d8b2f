package dev.regretless.measure.regret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.Score;
import dev.regretless.support.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The meter's intervals and the theorems' bounds, against a batch solve that shares no code with them. */
class RegretMeterTest {
    private static final int STEPS = 600;
    private static final int WINDOW = 200;
    private static final double WINDOW_RADIUS = 3;

    private record Seen(Map<Long, Double> x, double offset, boolean click, double weight, double loss) {}

    enum Labels {
        PLANTED,
        OPPOSITE,
        ALL_CLICKS,
        SWITCHING
    }

    static Stream<Arguments> cases() {
        return Stream.of(
                        "'ons','step':'theory','radius':2",
                        "'ons','step':'theory','radius':2,'projection':'exact'",
                        "'ftal','step':'theory','radius':2",
                        "'ogd','step':'theory','radius':4",
                        "'aioli','radius':4,'maxNorm':1",
                        "'ftrl-1d'",
                        "'ons','radius':3",
                        "'ogd','radius':3,'average':true",
                        "'ftal','radius':3",
                        "'ftrl'",
                        "'bayes'",
                        "'auto'")
                .flatMap(learner -> Stream.of(Labels.values()).map(labels -> Arguments.of(learner, labels)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theTrueRegretIsUnderTheBoundAndInsideEveryInterval(String type, Labels labels) {
        boolean proven = type.matches(".*(theory|aioli|1d).*");
        for (int seed = 0; seed < 4; seed++) {
            var random = new SplittableRandom(seed);
            Learner learner =
                    Rows.settings("{'learner':{'type':" + type + "}}").learner().create(!proven, 1 << 20);
            var meter = new RegretMeter(learner, WINDOW);
            var history = new ArrayList<Seen>();
            for (int t = 1; t <= STEPS; t++) {
                Features x = input(random, type.contains("1d") ? 0 : 1 + seed);
                x.setOffset(proven ? 0 : random.nextDouble(-1, 1));
                boolean click = switch (labels) {
                    case PLANTED -> random.nextDouble() < Logistic.sigmoid(5 * x.value(0));
                    case OPPOSITE -> learner.logit(x) < 0;
                    case ALL_CLICKS -> true;
                    case SWITCHING -> (x.value(0) > 0) == (t / 150 % 2 == 0);
                };
                history.add(step(learner, meter, x, click, proven ? 1 : random.nextDouble(0.1, 3)));
                if (t == 20 || t == STEPS) {
                    check(meter, history, learner.denseRadius().isPresent(), proven);
                }
            }
        }
    }

    private static Features input(SplittableRandom random, int d) {
        var x = new Features();
        x.add(1, Tags.NUMERIC, d == 0 ? (random.nextInt(4) == 0 ? -1 : 1) : random.nextDouble(-0.3, 0.5));
        IntStream.range(1, d).forEach(i -> x.add(1 + i, Tags.NUMERIC, random.nextDouble(-0.5, 0.5)));
        return x;
    }

    private static Seen step(Learner learner, RegretMeter meter, Features x, boolean click, double weight) {
        double z = learner.learn(x, click, weight);
        meter.add(x, Score.of(z), click, weight, 1);
        Features seen = learner.seen(x);
        Map<Long, Double> values =
                IntStream.range(0, seen.size()).boxed().collect(Collectors.toMap(seen::key, seen::value));
        return new Seen(values, seen.offset(), click, weight, Math.log1p(Math.exp(click ? -z : z)));
    }

    private static void check(RegretMeter meter, List<Seen> history, boolean dense, boolean proven) {
        double window =
                trueRegret(history.subList(Math.max(0, history.size() - WINDOW), history.size()), WINDOW_RADIUS);
        for (int rounds : new int[] {0, 3, 100_000}) {
            var left = new AtomicInteger(rounds);
            Regret.Window interval = meter.problem(WINDOW_RADIUS, 0)
                    .solve(() -> left.getAndDecrement() > 0)
                    .window();
            assertThat(window).isBetween(interval.lower() - 1e-4, interval.upper());
            assertThat(rounds < 100 || interval.upper() - interval.lower() < 0.06)
                    .isTrue();
        }
        Regret regret = meter.problem(WINDOW_RADIUS, 0).solve(() -> true);
        assertThat(regret.lifetime() != null).isEqualTo(dense);
        assertThat(regret.bound() != null).isEqualTo(proven);
        if (dense) {
            assertThat(trueRegret(history, regret.lifetime().radius()))
                    .isBetween(
                            regret.lifetime().lower() - 1e-4, regret.lifetime().upper())
                    .isLessThanOrEqualTo(proven ? regret.bound() : Double.MAX_VALUE);
        }
    }

    /** Plain projected gradient descent, with the step that the loss's smoothness allows. */
    private static double trueRegret(List<Seen> rows, double radius) {
        List<Long> keys =
                rows.stream().flatMap(row -> row.x.keySet().stream()).distinct().toList();
        double[][] x = rows.stream()
                .map(row -> keys.stream()
                        .mapToDouble(key -> row.x.getOrDefault(key, 0.0))
                        .toArray())
                .toArray(double[][]::new);
        double smoothness = IntStream.range(0, x.length)
                .mapToDouble(t -> rows.get(t).weight
                        * DoubleStream.of(x[t]).map(v -> v * v).sum()
                        / 4)
                .sum();
        double[] u = new double[keys.size()];
        double regret = 0;
        double before = Double.NEGATIVE_INFINITY;
        for (int round = 0; round < 2 || regret - before > 1e-9; round++) {
            before = regret;
            regret = 0;
            double[] next = u.clone();
            for (int t = 0; t < x.length; t++) {
                Seen row = rows.get(t);
                double z = row.offset;
                for (int i = 0; i < u.length; i++) {
                    z += u[i] * x[t][i];
                }
                regret += row.weight * (row.loss - Math.log1p(Math.exp(row.click ? -z : z)));
                double r = row.weight * (1 / (1 + Math.exp(-z)) - (row.click ? 1 : 0));
                for (int i = 0; i < u.length; i++) {
                    next[i] -= r * x[t][i] / smoothness;
                }
            }
            double shrink = Math.min(
                    1, radius / Math.sqrt(DoubleStream.of(next).map(v -> v * v).sum()));
            u = DoubleStream.of(next).map(v -> v * shrink).toArray();
        }
        return regret;
    }
}
