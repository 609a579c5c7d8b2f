package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The weights of clicks and of non-clicks by their logit, for the figures that depend on the ranking. Logits within
 * 1/128 of each other may count as a tie. Any thread may read its figures.
 */
public final class ScoreHistogram {
    private static final int BINS_PER_UNIT = 128;
    private static final int BINS = 32 * BINS_PER_UNIT;

    private double[] clicks = new double[BINS];
    private double[] others = new double[BINS];

    /** Adds a row's examples, which were all given one logit. A non-click weighs {@code otherWeight}. */
    public void add(Example row, double otherWeight, double logit) {
        add(logit, true, row.clicks() * row.weight());
        add(logit, false, row.others() * otherWeight);
    }

    void add(double logit, boolean click, double weight) {
        int bin = Math.max(0, Math.min(BINS - 1, (int) (logit * BINS_PER_UNIT + BINS / 2.0)));
        (click ? clicks : others)[bin] += weight;
    }

    /** Returns the area under the ROC curve, or null until both labels have been seen. */
    public @Nullable Double auc() {
        double area = 0;
        double allClicks = 0;
        double othersBelow = 0;
        for (int bin = 0; bin < BINS; bin++) {
            double binClicks = clicks[bin];
            double binOthers = others[bin];
            area += binClicks * (othersBelow + binOthers / 2);
            allClicks += binClicks;
            othersBelow += binOthers;
        }
        return allClicks > 0 && othersBelow > 0 ? area / (allClicks * othersBelow) : null;
    }

    /**
     * Returns predicted over observed clicks among the highest scores that make up a share of all weight, or null until
     * those have a click. Scores that tie at the edge all count in part.
     */
    public @Nullable Double calibrationOfTop(double share) {
        double left =
                share * (Arrays.stream(clicks).sum() + Arrays.stream(others).sum());
        double predicted = 0;
        double observed = 0;
        for (int bin = BINS - 1; bin >= 0 && left > 0; bin--) {
            double binClicks = clicks[bin];
            double weight = binClicks + others[bin];
            if (weight > 0) {
                double taken = Math.min(weight, left);
                predicted += taken * Logistic.sigmoid((bin + 0.5 - BINS / 2.0) / BINS_PER_UNIT);
                observed += taken * binClicks / weight;
                left -= taken;
            }
        }
        return ScoreSums.ratio(predicted, observed);
    }

    public void write(StateSink out) {
        out.putDoubles(clicks);
        out.putDoubles(others);
    }

    public void read(StateReader in) throws IOException {
        clicks = in.getDoubles(BINS);
        others = in.getDoubles(BINS);
    }
}
