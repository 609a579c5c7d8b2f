package dev.regretless.predict;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** How many clicks and non-clicks a learner has learned. One thread adds to it, and any may read it. */
public final class Evidence {
    /** With this many of each, the overall rate is known to about a fifth. */
    private static final double ENOUGH = 20;

    private double clicks;
    private double others;

    /** A click counts once whatever its weight. A non-click's weight says how many it stands for. */
    public void add(int clickCount, double otherWeight) {
        clicks += clickCount;
        others += otherWeight;
    }

    public void set(double clickCount, double otherCount) {
        clicks = clickCount;
        others = otherCount;
    }

    /** Whether there is enough to bid on. */
    public boolean isWarm() {
        return clicks >= ENOUGH && others >= ENOUGH;
    }

    /**
     * How far the learner is to be trusted over a prior rate, from 0 to 1. Clicks that the prior predicted and that did
     * not come count as evidence too, so that a prior which is far too high gives way.
     */
    double trust(double priorRate) {
        double examples = clicks + others;
        double least = Math.min(Math.max(clicks, examples * priorRate), Math.max(others, examples * (1 - priorRate)));
        return Math.min(1, least / ENOUGH);
    }

    public void write(StateSink out) {
        out.putDouble(clicks);
        out.putDouble(others);
    }

    public void read(StateReader in) throws IOException {
        set(in.getSum(), in.getSum());
    }
}
