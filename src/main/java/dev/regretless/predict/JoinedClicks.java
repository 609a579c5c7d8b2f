package dev.regretless.predict;

import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The clicks that have joined impressions. They tell the click rate a whole window before any of those is learned. */
public record JoinedClicks(long clicks, long impressions) {
    public static final JoinedClicks NONE = new JoinedClicks(0, 0);

    /** With this many clicks, the rate is halfway from the prior to theirs, in log-odds. */
    private static final double PRIOR_CLICKS = 2;

    /** Returns a prior rate moved towards theirs. NaN stays NaN. */
    double move(double priorRate) {
        if (clicks == 0) {
            return priorRate;
        }
        double seen = StrictMath.log((double) clicks / (double) (Math.max(0, impressions - clicks) + 1));
        double prior = StrictMath.log(priorRate / (1 - priorRate));
        double moved = Logistic.sigmoid(prior + (seen - prior) * (double) clicks / ((double) clicks + PRIOR_CLICKS));
        return Double.isNaN(priorRate)
                ? priorRate
                : Math.max(ModelSettings.LEAST_RATE, Math.min(1 - ModelSettings.LEAST_RATE, moved));
    }

    public void write(StateSink out) {
        out.putLong(clicks);
        out.putLong(impressions);
    }

    public static JoinedClicks read(StateReader in) throws IOException {
        return new JoinedClicks(in.getTotal(), in.getTotal());
    }
}
