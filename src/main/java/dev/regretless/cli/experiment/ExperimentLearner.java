package dev.regretless.cli.experiment;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.predict.ModelSettings;
import java.util.HashMap;
import java.util.Map;

/** Runs a learner with the theorem's constants on dense vectors of norm at most 1, and sums its loss. */
final class ExperimentLearner {
    private static final long MEMORY_BYTES = 1 << 20;

    private final Learner learner;
    private final Features row = new Features();
    private double loss;

    ExperimentLearner(String type, double radius) {
        this(type, radius, Map.of());
    }

    ExperimentLearner(String type, double radius, Map<String, Object> more) {
        var keys = new HashMap<>(more);
        keys.putAll(Map.of("type", type, "radius", radius));
        if (!type.equals("ftrl-1d")) {
            keys.put("maxNorm", 1);
        }
        if (!type.equals("ftrl-1d") && !type.equals("aioli")) {
            keys.put("step", "theory");
        }
        learner = ModelSettings.parse(Map.of("learner", keys)).learner().create(false, MEMORY_BYTES);
    }

    /** Learns the examples from {@code from} up to {@code to}. */
    ExperimentLearner play(Sample sample, int from, int to) {
        for (int t = from; t < to; t++) {
            loss += Logistic.loss(learner.learn(row(sample.x()[t]), sample.y()[t], 1), sample.y()[t]);
        }
        return this;
    }

    double logit(double[] x) {
        return learner.logit(row(x));
    }

    double loss() {
        return loss;
    }

    double bound() {
        return learner.bound().orElseThrow();
    }

    private Features row(double[] x) {
        row.clear();
        for (int i = 0; i < x.length; i++) {
            row.add(Hashes.pair(i, 0), Tags.NUMERIC, x[i]);
        }
        return row;
    }
}
