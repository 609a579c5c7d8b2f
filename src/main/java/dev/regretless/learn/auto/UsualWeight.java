package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * The weight that a stream's heavier rows have lately had. It tells a row that is out of all proportion, such as one
 * row of totals among single examples, from a stream whose rows are all heavy.
 */
final class UsualWeight {
    /** A row may weigh this many times the usual. */
    private static final double ALLOWANCE = 2;

    /** A young stream has shown little of what is usual, so the allowance is higher by this over its steps. */
    private static final double YOUTH = 1000;

    /** Heavy rows become usual if they come at least once in 70,000 rows of their kind. */
    private static final double KEPT_A_ROW = 0.99999;

    /** For single clicks, which may be rare and have a weight of their own, and for all else. Each is 0 at first. */
    private final double[] usual = new double[2];

    /** Adds a row, and returns the share of its weight that is in proportion, which is nearly always 1. */
    double add(Labels labels, long steps) {
        int kind = !labels.counted() && labels.clicks() > 0 ? 0 : 1;
        double known = usual[kind] > 0 ? usual[kind] : usual[1 - kind];
        double weight = labels.weight();
        double allowed = known > 0 ? Math.min(weight, (ALLOWANCE + YOUTH / (double) (steps + 1)) * known) : weight;
        usual[kind] = Math.max(1, Math.max(KEPT_A_ROW * usual[kind], allowed));
        return allowed / weight;
    }

    void write(StateSink out) {
        out.putDoubles(usual);
    }

    void read(StateReader in) throws IOException {
        in.getSums(usual);
    }
}
