package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;

/** A stretch of one value's examples, with the sums of all other traffic meanwhile. */
final class ValueStretch {
    /** The other traffic's rate is used once it rests on this many clicks. */
    private static final double ENOUGH_OTHER_CLICKS = 20;

    final ScoreSums own = new ScoreSums();
    double otherWeight;
    double otherClicks;

    /** When its first example was scored, in epoch milliseconds. */
    long start;

    static ValueStretch of(List<ValueStretch> parts) {
        var sum = new ValueStretch();
        parts.forEach(sum::add);
        sum.start = parts.isEmpty() ? 0 : parts.get(0).start;
        return sum;
    }

    void add(ValueStretch other) {
        own.add(other.own);
        otherWeight += other.otherWeight;
        otherClicks += other.otherClicks;
    }

    void scale(double factor) {
        own.scale(factor);
        otherWeight *= factor;
        otherClicks *= factor;
    }

    /** The value's part of all the traffic. */
    double share() {
        return own.weight() / (own.weight() + otherWeight);
    }

    /** Returns the other traffic's click rate over that in the baseline, or 1 if there is too little of it. */
    double otherChange(ValueStretch baseline) {
        double expected = baseline.otherClicks < ENOUGH_OTHER_CLICKS
                ? 0
                : otherWeight * baseline.otherClicks / baseline.otherWeight;
        return expected <= 0 || Math.max(expected, otherClicks) < ENOUGH_OTHER_CLICKS ? 1 : otherClicks / expected;
    }

    void write(StateSink out) {
        own.write(out);
        out.putDouble(otherWeight);
        out.putDouble(otherClicks);
        out.putLong(start);
    }

    void read(StateReader in) throws IOException {
        own.read(in);
        otherWeight = in.getSum();
        otherClicks = in.getSum();
        start = in.getLong();
    }
}
