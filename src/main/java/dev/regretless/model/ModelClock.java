package dev.regretless.model;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.stream.LongStream;

/**
 * Time as the events tell it. While anything waits on it, ticks keep events a second apart at most. So a longer gap
 * means that the log was shut, and is not counted: clicks could not have got in either.
 */
final class ModelClock {
    private static final long MAX_GAP_MILLIS = 2500;
    /** An event this much older than the last means that a clock has been corrected, and is believed. */
    private static final long MAX_SKEW_MILLIS = 60_000;

    private long latest;
    private long mark;
    private long elapsed;

    void observe(long time) {
        latest = Math.max(latest, time);
        if (time > mark || time < mark - MAX_SKEW_MILLIS) {
            elapsed += time > mark && time - mark <= MAX_GAP_MILLIS ? time - mark : 0;
            mark = time;
        }
    }

    /** No event so far has a later time. */
    long latest() {
        return latest;
    }

    /** The wall-clock time up to which {@link #elapsed} has been counted. */
    long mark() {
        return mark;
    }

    /** The milliseconds for which the log has been open. It never goes back. */
    long elapsed() {
        return elapsed;
    }

    void write(StateSink out) {
        LongStream.of(latest, mark, elapsed).forEach(out::putTime);
    }

    void read(StateReader in) throws IOException {
        latest = in.getLong();
        mark = in.getLong();
        elapsed = in.getLong();
    }
}
