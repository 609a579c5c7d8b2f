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

    private static final double KEPT_A_ROW = 0.999;

    /** It is 0 before the first row. */
    private double usual;

    /** Adds a row, and returns the share of its weight that is in proportion, which is nearly always 1. */
    double add(double weight, long steps) {
        double allowed = usual > 0 ? Math.min(weight, (ALLOWANCE + YOUTH / (double) (steps + 1)) * usual) : weight;
        usual = Math.max(1, Math.max(KEPT_A_ROW * usual, allowed));
        return allowed / weight;
    }

    void write(StateSink out) {
        out.putDouble(usual);
    }

    void read(StateReader in) throws IOException {
        usual = in.getSum();
    }
}
