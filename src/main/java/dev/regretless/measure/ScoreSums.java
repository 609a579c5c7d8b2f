package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;

/** Sums over scored examples. All are weighted, except {@link #examples} and {@link #clickCount}. */
public final class ScoreSums {
    /** A smaller weight counts as this, so that no ratio of sums overflows. */
    private static final double LEAST_WEIGHT = 1e-9;

    private double examples;
    private double clickCount;
    private double weight;
    private double clicks;
    private double predicted;
    private double loss;

    public ScoreSums() {}

    public static ScoreSums of(Iterable<ScoreSums> parts) {
        var sums = new ScoreSums();
        parts.forEach(sums::add);
        return sums;
    }

    /** Becomes the sums of one row. */
    public void set(Example row, double otherWeight, double probability) {
        double others = row.others() * Math.max(LEAST_WEIGHT, otherWeight);
        examples = row.impressions();
        clickCount = row.clicks();
        clicks = row.clicks() * Math.max(LEAST_WEIGHT, row.weight());
        weight = clicks + others;
        predicted = weight * probability;
        loss = loss(clicks, others, probability);
    }

    public void add(ScoreSums other) {
        examples += other.examples;
        clickCount += other.clickCount;
        weight += other.weight;
        clicks += other.clicks;
        predicted += other.predicted;
        loss += other.loss;
    }

    public void scale(double factor) {
        examples *= factor;
        clickCount *= factor;
        weight *= factor;
        clicks *= factor;
        predicted *= factor;
        loss *= factor;
    }

    public ScoreSums copy() {
        return of(List.of(this));
    }

    public double examples() {
        return examples;
    }

    public double clickCount() {
        return clickCount;
    }

    public double weight() {
        return weight;
    }

    public double clicks() {
        return clicks;
    }

    public double predictedClicks() {
        return predicted;
    }

    public double loss() {
        return loss;
    }

    /** The click rate, or 0 if there are no examples. */
    public double rate() {
        return weight > 0 ? clicks / weight : 0;
    }

    /** The total loss of the best constant rate in hindsight. */
    public double constantLoss() {
        return loss(clicks, weight - clicks, rate());
    }

    /** The mean weight of a click. Dividing by it turns weighted clicks into independent observations. */
    public double clickWeight() {
        return clickCount > 0 ? clicks / clickCount : 1;
    }

    private static double loss(double clicks, double others, double p) {
        return (clicks > 0 && p > 0 ? -clicks * Logarithm.of(p) : 0)
                + (others > 0 && p < 1 ? -others * Logarithm.of(1 - p) : 0);
    }

    public void write(StateSink out) {
        out.putDoubles(new double[] {examples, clickCount, weight, clicks, predicted, loss});
    }

    public void read(StateReader in) throws IOException {
        examples = in.getSum();
        clickCount = in.getSum();
        weight = in.getSum();
        clicks = in.getSum();
        predicted = in.getSum();
        loss = in.getSum();
    }
}
