package dev.regretless.cli.experiment;

import dev.regretless.cli.plot.Plot;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * McMahan and Streeter: in one dimension FTRL has regret O(√D + log T), where the bounds of ONS and FTAL grow
 * exponentially with the diameter D. Each figure is the worst over a few label sequences.
 */
final class OneDimension implements Experiment {
    private static final double[] DIAMETERS = {2, 5, 10, 20, 30};
    private static final List<String> LEARNERS = List.of("ftrl-1d", "ons", "ftal");

    @Override
    public Result run(long seed, int maxExamples) {
        var byLength = new Series("Worst regret at D = 10", Plot.Axis.logarithmic("T"), Plot.Axis.logarithmic("nats"));
        for (int length : Series.lengths(maxExamples)) {
            measure(byLength, length, 10, length, seed);
        }
        int length = maxExamples / 10;
        var byDiameter =
                new Series("Worst regret at T = " + length, Plot.Axis.linear("D"), Plot.Axis.logarithmic("nats"));
        for (double diameter : DIAMETERS) {
            measure(byDiameter, diameter, diameter, length, seed);
        }
        return Series.result(byLength, byDiameter);
    }

    private static void measure(Series series, double at, double diameter, int length, long seed) {
        var random = new SplittableRandom(seed);
        var worst = new LinkedHashMap<String, Double>();
        List<IntPredicate> sequences =
                List.of(t -> true, t -> t % 2 == 0, t -> t < length / 2, t -> t > 0, t -> random.nextDouble() < 0.02);
        for (IntPredicate labels : sequences) {
            var sample = new Sample(new double[length][], new boolean[length]);
            Arrays.fill(sample.x(), new double[] {1});
            IntStream.range(0, length).forEach(t -> sample.y()[t] = labels.test(t));
            double best = sample.bestLoss(length, diameter / 2);
            for (String type : LEARNERS) {
                ExperimentLearner player = new ExperimentLearner(type, diameter / 2).play(sample, 0, length);
                worst.merge(type, player.loss() - best, Math::max);
                if (type.equals("ftrl-1d")) {
                    worst.merge("ftrl-1d bound", player.bound(), Math::max);
                }
            }
        }
        worst.forEach((column, figure) -> series.add(column, at, figure));
    }
}
