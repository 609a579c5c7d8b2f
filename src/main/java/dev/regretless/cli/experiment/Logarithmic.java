package dev.regretless.cli.experiment;

import dev.regretless.cli.plot.Plot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** On well-specified data the second-order learners' regret grows like log T, and that of gradient descent like √T. */
final class Logarithmic implements Experiment {
    private static final int DIMENSION = 5;
    private static final double RADIUS = 3;

    @Override
    public Result run(long seed, int maxExamples) {
        var random = new SplittableRandom(seed);
        Sample sample = Sample.wellSpecified(Sample.onSphere(DIMENSION, 0.8 * RADIUS, random), maxExamples, random);
        var regrets = new Series("Regret at d = 5, B = 3", Plot.Axis.logarithmic("T"), Plot.Axis.logarithmic("nats"));
        var bounds = new Series("The theorems' bounds", Plot.Axis.logarithmic("T"), Plot.Axis.logarithmic("nats"));
        var players = new LinkedHashMap<String, ExperimentLearner>();
        Stream.of("ogd", "ons", "ftal", "aioli")
                .forEach(type -> players.put(type, new ExperimentLearner(type, RADIUS)));
        int played = 0;
        for (int length : Series.lengths(maxExamples)) {
            double best = sample.bestLoss(length, RADIUS);
            for (Map.Entry<String, ExperimentLearner> entry : players.entrySet()) {
                ExperimentLearner player = entry.getValue().play(sample, played, length);
                regrets.add(entry.getKey(), length, player.loss() - best);
                bounds.add(entry.getKey() + " bound", length, player.bound());
            }
            played = length;
        }
        return Series.result(regrets, bounds);
    }
}
