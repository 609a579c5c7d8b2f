package dev.regretless.learn.auto;

import dev.regretless.learn.BaseRate;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * The overall log-odds, and the anchor that the base learners add their weights to.
 *
 * <p>The anchor follows the log-odds, but in one step no further than one example could move them. A heavy row shifts
 * the overall rate towards its own. If the anchor went with it, every other row's prediction would shift too.
 */
final class Offset {
    private final boolean intercept;
    private final BaseRate baseRate;
    private double anchor;

    /** The anchor minus the log-odds. Readers use this, so they cannot combine the two from different updates. */
    private double lag;

    Offset(Constants constants, boolean intercept) {
        this.intercept = intercept;
        this.baseRate = new BaseRate(constants.of(Constant.BASE_RATE_FADING));
    }

    double odds() {
        return intercept ? baseRate.odds() : 1;
    }

    double logOdds() {
        return intercept ? baseRate.logOdds() : 0;
    }

    double lag() {
        return lag;
    }

    double information() {
        return baseRate.information();
    }

    void add(Labels labels) {
        double reach = 2 / baseRate.rarerCount();
        baseRate.addCounts(labels.clicks(), labels.others());
        anchor += Math.max(-reach, Math.min(reach, logOdds() - anchor));
        lag = anchor - logOdds();
    }

    void write(StateSink out) {
        baseRate.write(out);
        out.putDouble(anchor);
    }

    void read(StateReader in) throws IOException {
        baseRate.read(in);
        anchor = in.getDouble();
        lag = anchor - logOdds();
    }
}
