package dev.regretless.cli.experiment;

import dev.regretless.cli.plot.Plot;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tests Koren (COLT 2013): averaging ONS's iterates gives an excess risk of order 1/T. The cost is the time for each
 * step, especially with the exact projection.
 */
final class FastRates implements Experiment {
    private static final int DIMENSION = 10;
    private static final double RADIUS = 2;
    private static final int RUNS = 3;
    private static final int TEST_POINTS = 20_000;
    private static final int TIMED_STEPS = 1000;

    @Override
    public Result run(long seed, int maxExamples) {
        var random = new SplittableRandom(seed);
        return Series.result(risks(random, maxExamples), times(random, maxExamples));
    }

    private static Series risks(SplittableRandom random, int maxExamples) {
        var series = new Series(
                "Excess risk at d = 10, B = 2", Plot.Axis.logarithmic("T"), Plot.Axis.logarithmic("nats an example"));
        int[] lengths = Series.lengths(maxExamples);
        Map<String, double[]> risks =
                new TreeMap<>(Map.of("ons", new double[lengths.length], "ogd", new double[lengths.length]));
        for (int run = 0; run < RUNS; run++) {
            double[] truth = Sample.onSphere(DIMENSION, 0.9 * RADIUS, random);
            Sample sample = Sample.wellSpecified(truth, maxExamples, random);
            Sample test = Sample.wellSpecified(truth, TEST_POINTS, random);
            risks.forEach((type, mean) -> {
                var player = new ExperimentLearner(type, RADIUS, Map.of("average", true));
                for (int i = 0; i < lengths.length; i++) {
                    mean[i] += excessRisk(player.play(sample, i == 0 ? 0 : lengths[i - 1], lengths[i]), truth, test)
                            / RUNS;
                }
            });
        }
        risks.forEach((type, mean) -> IntStream.range(0, lengths.length)
                .forEach(i -> series.add(type.equals("ons") ? "averaged ONS" : "averaged SGD", lengths[i], mean[i])));
        return series;
    }

    /** The expectation over the label is exact, so only the inputs are sampled. */
    private static double excessRisk(ExperimentLearner player, double[] truth, Sample test) {
        return Stream.of(test.x())
                .mapToDouble(x -> {
                    double best = Vectors.dot(truth, x);
                    double z = player.logit(x);
                    return Logistic.loss(z, false) - Logistic.loss(best, false) - Logistic.sigmoid(best) * (z - best);
                })
                .average()
                .orElseThrow();
    }

    /** The true weights lie far outside the ball, so that the projection is needed. */
    private static Series times(SplittableRandom random, int maxExamples) {
        var series =
                new Series("Time a step of ONS", Plot.Axis.logarithmic("d"), Plot.Axis.logarithmic("microseconds"));
        int steps = Math.min(TIMED_STEPS, maxExamples / 20);
        for (int d : new int[] {10, 20, 50, 100, 200}) {
            Sample sample = Sample.wellSpecified(Sample.onSphere(d, 10 * Math.sqrt(d), random), 11 * steps, random);
            for (String projection : List.of("exact", "lazy")) {
                ExperimentLearner player =
                        new ExperimentLearner("ons", 1, Map.of("projection", projection)).play(sample, 0, 10 * steps);
                long began = System.nanoTime();
                player.play(sample, 10 * steps, 11 * steps);
                series.add(projection, d, (double) (System.nanoTime() - began) / 1000 / steps);
            }
        }
        return series;
    }
}
