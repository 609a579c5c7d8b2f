package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a model's {@link ScoreSums}, and the calibration for each bin of predicted probability. */
public final class Tally {
    /** The bins' upper edges. They are closer together near 0, where click rates are. */
    public static final List<Double> BIN_EDGES =
            List.of(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0);

    private static final double[] EDGES =
            BIN_EDGES.stream().mapToDouble(edge -> edge).toArray();

    private double[] weights = new double[EDGES.length];
    private double[] clicks = new double[EDGES.length];
    private double[] predicted = new double[EDGES.length];
    private long exampleCount;
    private long clickCount;
    private double loss;

    /** The sums for the examples whose prediction was above the previous bin's edge and at most {@code upTo}. */
    public record Bin(double upTo, double examples, double clicks, double predictedClicks) {}

    /** Adds a row's examples, which were all given one score. A non-click weighs {@code otherWeight}. */
    public void add(Example row, double otherWeight, Score score) {
        if (row.clicks() > 0) {
            add(score.probability(), score.loss(true), true, row.clicks() * row.weight(), row.clicks());
        }
        if (row.others() > 0) {
            add(score.probability(), score.loss(false), false, row.others() * otherWeight, row.others());
        }
    }

    /** Adds {@code count} examples that have the same probability and label, and this weight in all. */
    void add(double probability, double exampleLoss, boolean click, double weight, int count) {
        int bin = 0;
        while (probability > EDGES[bin]) {
            bin++;
        }
        weights[bin] += weight;
        clicks[bin] += click ? weight : 0;
        predicted[bin] += weight * probability;
        loss += weight * exampleLoss;
        exampleCount += count;
        clickCount += click ? count : 0;
    }

    public Tally copy() {
        var copy = new Tally();
        copy.weights = weights.clone();
        copy.clicks = clicks.clone();
        copy.predicted = predicted.clone();
        copy.exampleCount = exampleCount;
        copy.clickCount = clickCount;
        copy.loss = loss;
        return copy;
    }

    public long exampleCount() {
        return exampleCount;
    }

    public long clickCount() {
        return clickCount;
    }

    public ScoreSums total() {
        return new ScoreSums(
                exampleCount,
                clickCount,
                Arrays.stream(weights).sum(),
                Arrays.stream(clicks).sum(),
                Arrays.stream(predicted).sum(),
                loss);
    }

    public List<Bin> bins() {
        return IntStream.range(0, EDGES.length)
                .mapToObj(b -> new Bin(EDGES[b], weights[b], clicks[b], predicted[b]))
                .toList();
    }

    public void write(StateSink out) {
        out.putDoubles(weights);
        out.putDoubles(clicks);
        out.putDoubles(predicted);
        out.putLong(exampleCount);
        out.putLong(clickCount);
        out.putDouble(loss);
    }

    public void read(StateReader in) throws IOException {
        weights = in.getDoubles(EDGES.length);
        clicks = in.getDoubles(EDGES.length);
        predicted = in.getDoubles(EDGES.length);
        exampleCount = in.getLong();
        clickCount = in.getLong();
        loss = in.getDouble();
    }
}
