package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    ScoreSums(long examples, long clickCount, double weight, double clicks, double predicted, double loss) {
        this.examples = (double) examples;
        this.clickCount = (double) clickCount;
        this.weight = weight;
        this.clicks = clicks;
        this.predicted = predicted;
        this.loss = loss;
    }

    /** Returns null unless the denominator is positive. */
    public static @Nullable Double ratio(double numerator, double denominator) {
        return denominator > 0 ? numerator / denominator : null;
    }

    public static ScoreSums of(Iterable<ScoreSums> parts) {
        var sums = new ScoreSums();
        parts.forEach(sums::add);
        return sums;
    }

    /** Becomes the sums of one row. */
    public void set(Example row, double otherWeight, Score score) {
        double others = row.others() * Math.max(LEAST_WEIGHT, otherWeight);
        examples = row.impressions();
        clickCount = row.clicks();
        clicks = row.clicks() * Math.max(LEAST_WEIGHT, row.weight());
        weight = clicks + others;
        predicted = weight * score.probability();
        loss = clicks * score.loss(true) + others * score.loss(false);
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

    /** This and the next two are null where they are not defined. {@link Figures} describes them. */
    public @Nullable Double logLoss() {
        return ratio(loss, weight);
    }

    public @Nullable Double normalizedEntropy() {
        return ratio(loss, constantLoss());
    }

    public @Nullable Double calibration() {
        return ratio(predicted, clicks);
    }

    /** The total loss of the best constant rate in hindsight. */
    public double constantLoss() {
        double rate = rate();
        return rate > 0 && rate < 1
                ? -weight * (rate * StrictMath.log(rate) + (1 - rate) * StrictMath.log1p(-rate))
                : 0;
    }

    /**
     * What turns weighted clicks into independent observations when they are divided by it. That is the mean weight of
     * a click, or more where heavy non-clicks leave the number of showings in doubt.
     */
    public double observationWeight() {
        double ofClick = clickCount > 0 ? clicks / clickCount : 1;
        double ofOther = examples > clickCount ? (weight - clicks) / (examples - clickCount) : 0;
        return ofClick + rate() * Math.max(0, ofOther - ofClick);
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
