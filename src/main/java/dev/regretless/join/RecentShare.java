package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/** Tells whether too many of the latest events were of some kind. */
final class RecentShare {

    private final double memory;
    private final double limit;
    /** Fading counts of all events, and of those of the kind. */
    private final double[] counts = new double[2];

    RecentShare(double memory, double limit) {
        this.memory = memory;
        this.limit = limit;
    }

    void add(boolean ofTheKind) {
        counts[0] += 1 - counts[0] / memory;
        counts[1] += (ofTheKind ? 1 : 0) - counts[1] / memory;
    }

    boolean isHigh() {
        return counts[0] >= memory / 4 && counts[1] > limit * counts[0];
    }

    void reset() {
        Arrays.fill(counts, 0);
    }

    void write(StateSink out) {
        out.putDoubles(counts);
    }

    void read(StateReader in) throws IOException {
        in.getSums(counts);
    }
}
