package dev.regretless.learn;

import dev.regretless.learn.math.Logarithm;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The overall click rate, by the Krichevsky–Trofimov estimate. */
public final class BaseRate {
    private static final double MAX_DISCOUNTING = 4;

    private final double fading;
    private double clicks = 0.5;
    private double others = 0.5;

    /** Readers use these two and never the counts, so they cannot combine counts from different updates. */
    private double odds = 1;

    private double logOdds;

    /**
     * @param fading the share of the counts that one example discounts, scaled by its weight and {@link #information}
     */
    public BaseRate(double fading) {
        this.fading = fading;
    }

    public void add(boolean click, double weight) {
        double kept = 1 / (1 + fading * weight * information());
        clicks = 0.5 + (clicks - 0.5) * kept + (click ? weight : 0);
        others = 0.5 + (others - 0.5) * kept + (click ? 0 : weight);
        updateOdds();
    }

    /**
     * Adds both labels at once. They discount the old counts no more than a few examples would, however many they are.
     */
    public void addCounts(double newClicks, double newOthers) {
        double kept = 1 / (1 + fading * Math.min(MAX_DISCOUNTING, (newClicks + newOthers) * information()));
        clicks = 0.5 + (clicks - 0.5) * kept + newClicks;
        others = 0.5 + (others - 0.5) * kept + newOthers;
        updateOdds();
    }

    /** Returns the count of the rarer label. */
    public double rarerCount() {
        return Math.min(clicks, others);
    }

    private void updateOdds() {
        odds = clicks / others;
        logOdds = Logarithm.of(odds);
    }

    public double odds() {
        return odds;
    }

    public double logOdds() {
        return logOdds;
    }

    /** Returns 4p(1 − p), the Fisher information of one example relative to that of an example at even odds. */
    public double information() {
        double total = clicks + others;
        return 4 * (clicks / total) * (others / total);
    }

    public void write(StateSink out) {
        out.putDouble(clicks);
        out.putDouble(others);
    }

    public void read(StateReader in) throws IOException {
        clicks = in.getDouble();
        others = in.getDouble();
        StateReader.require(clicks > 0 && others > 0, "its click rate is impossible");
        updateOdds();
    }
}
