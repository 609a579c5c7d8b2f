package dev.regretless.model;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The events with {@code after < v ≤ through}, where v is their version or their time in milliseconds. */
public record EventRange(boolean byTime, long after, long through) {
    public static final EventRange NONE = new EventRange(false, 0, 0);

    public boolean contains(long version, long time) {
        long value = byTime ? time : version;
        return value > after && value <= through;
    }

    /** Whether a state at this version and time can have seen none of these events. */
    public boolean startsAfter(long version, long time) {
        return (byTime ? time : version) <= after;
    }

    public void write(StateSink out) {
        out.putBoolean(byTime);
        out.putLong(after);
        out.putLong(through);
    }

    public static EventRange read(StateReader in) throws IOException {
        return new EventRange(in.getBoolean(), in.getLong(), in.getLong());
    }
}
