package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Where a stretch of impressions ends.
 *
 * @param end the entry after its last
 * @param time the newest time that any impression up to there gave, or 0 if none did
 * @param arrival when its last impression arrived, on the model's clock
 */
record StretchEnd(long end, long time, long arrival) {
    static final StretchEnd NONE = new StretchEnd(0, 0, 0);

    /** How much later this is, by whichever clock has run further. In a backfill that is event time. */
    long since(StretchEnd earlier) {
        return Math.max(earlier.time == 0 ? 0 : time - earlier.time, arrival - earlier.arrival);
    }

    void write(StateSink out) {
        out.putLong(end);
        out.putLong(time);
        out.putTime(arrival);
    }

    static StretchEnd read(StateReader in) throws IOException {
        return new StretchEnd(in.getTotal(), in.getLong(), in.getLong());
    }
}
