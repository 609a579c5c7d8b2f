package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The area under the ROC curve in fixed memory. Logits within 1/128 of each other may count as a tie. */
public final class Auc {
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

    /** Returns the AUC, or null until both labels have been seen. Any thread may call it. */
    public @Nullable Double value() {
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

    public void write(StateSink out) {
        out.putDoubles(clicks);
        out.putDoubles(others);
    }

    public void read(StateReader in) throws IOException {
        clicks = in.getDoubles(BINS);
        others = in.getDoubles(BINS);
    }
}
