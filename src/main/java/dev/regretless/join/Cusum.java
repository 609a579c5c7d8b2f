package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Page's cumulative sum test, with a ceiling so that it also tells when a fault has ended. Evidence for a fault adds
 * up from 0. The alarm is raised when the sum reaches the ceiling, and is cleared only when it is back at 0.
 */
final class Cusum {
    /** In nats. Healthy Poisson traffic reaches this about once in a million clicks. */
    static final double CEILING = 11;

    private double sum;
    private boolean alarm;

    void add(double evidence) {
        sum = Math.max(0, Math.min(CEILING, sum + evidence));
        alarm = sum == CEILING || (alarm && sum > 0);
    }

    double sum() {
        return sum;
    }

    boolean alarm() {
        return alarm;
    }

    Cusum copy() {
        var copy = new Cusum();
        copy.sum = sum;
        copy.alarm = alarm;
        return copy;
    }

    void reset() {
        sum = 0;
        alarm = false;
    }

    void write(StateSink out) {
        out.putDouble(sum);
        out.putBoolean(alarm);
    }

    void read(StateReader in) throws IOException {
        sum = in.getSum();
        alarm = in.getBoolean();
    }
}
