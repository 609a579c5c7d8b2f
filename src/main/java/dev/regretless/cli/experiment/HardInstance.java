package dev.regretless.cli.experiment;

import dev.regretless.cli.plot.Plot;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Runs learners on the distribution of Hazan, Koren and Levy (COLT 2014), with B = ln T. It has two variants, χ = ±1.
 * Any proper learner, which fixes its weights before it sees x, has regret polynomial in T on one of them. Each figure
 * is the mean of a few runs, for the worse χ.
 */
final class HardInstance implements Experiment {
    private static final int RUNS = 3;

    @Override
    public Result run(long seed, int maxExamples) {
        var random = new SplittableRandom(seed);
        var proper =
                new Series("Regret of the proper learners", Plot.Axis.logarithmic("T"), Plot.Axis.logarithmic("nats"));
        var improper = new Series("Regret of AIOLI", Plot.Axis.logarithmic("T"), Plot.Axis.linear("nats"));
        for (int length : Series.lengths(maxExamples)) {
            double radius = StrictMath.log(length);
            var worst = new LinkedHashMap<String, Double>();
            for (int chi = -1; chi <= 1; chi += 2) {
                var mean = new LinkedHashMap<String, Double>();
                for (int run = 0; run < RUNS; run++) {
                    Sample sample = draw(length, radius, chi, random);
                    double best = sample.bestLoss(length, radius);
                    for (String type : List.of("ogd", "ons", "aioli")) {
                        mean.merge(
                                type,
                                (new ExperimentLearner(type, radius)
                                                        .play(sample, 0, length)
                                                        .loss()
                                                - best)
                                        / RUNS,
                                Double::sum);
                    }
                }
                mean.forEach((type, regret) -> worst.merge(type, regret, Math::max));
            }
            worst.forEach((type, regret) -> (type.equals("aioli") ? improper : proper).add(type, length, regret));
        }
        return Series.result(proper, improper);
    }

    private static Sample draw(int length, double radius, int chi, SplittableRandom random) {
        double root = Math.sqrt(0.5);
        double epsilon = Math.min(0.1 / radius, Math.sqrt(radius / length));
        double odds = radius * root * (1 + StrictMath.exp(0.9)) / (1 + StrictMath.exp(-0.9 * radius * root));
        double[][] points = {{0, -1 / radius}, {-root, root}, {root, root}};
        var sample = new Sample(new double[length][], new boolean[length]);
        Arrays.setAll(
                sample.x(),
                t -> points[
                        random.nextDouble() < odds / (1 + odds)
                                ? 0
                                : random.nextDouble() < (1 + chi * epsilon) / 2 ? 1 : 2]);
        return sample;
    }
}
