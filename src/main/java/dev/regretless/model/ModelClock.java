package dev.regretless.model;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Time as the events tell it. While anything waits on it, ticks keep events a second apart at most. So a longer gap
 * means that the log was shut, and is not counted: clicks could not have got in either.
 *
 * <p>Each event has the time of the pod that took it, and pods may disagree by any amount. So several clocks are
 * followed at once. An event belongs to the one that was last seen nearest its time, or else starts another. Only a
 * clock's steps count, and never its distance from the others.
 */
final class ModelClock {
    private static final long MAX_GAP_MILLIS = 2500;
    private static final int MAX_CLOCKS = 16;

    /** A time this far ahead of every running clock came from one that has since been corrected. */
    private static final long MAX_LEAD_MILLIS = 3_600_000;

    /** The oldest first. */
    private final List<PodClock> clocks = new ArrayList<>();

    private long latest;
    private long mark;
    private long elapsed;

    /** A clock's last time, and what had elapsed by then. */
    private static final class PodClock {
        long time;
        long elapsed;

        PodClock(long time, long elapsed) {
            this.time = time;
            this.elapsed = elapsed;
        }
    }

    void observe(long time) {
        latest = Math.max(latest, time);

        PodClock clock = nearest(time);
        clock.elapsed += Math.max(0, time - clock.time);
        clock.time = Math.max(clock.time, time);
        elapsed = Math.max(elapsed, clock.elapsed);
        mark = clock.time;
        clocks.removeIf(silent -> elapsed - silent.elapsed > 2 * MAX_GAP_MILLIS);
        if (latest - time > MAX_LEAD_MILLIS) {
            latest = clocks.stream().mapToLong(running -> running.time).max().orElse(time);
        }
    }

    private PodClock nearest(long time) {
        PodClock nearest = null;
        for (PodClock clock : clocks) {
            long distance = Math.abs(time - clock.time);
            if (distance <= MAX_GAP_MILLIS && (nearest == null || distance < Math.abs(time - nearest.time))) {
                nearest = clock;
            }
        }
        if (nearest == null) {
            nearest = new PodClock(time, elapsed);
            if (clocks.size() == MAX_CLOCKS) {
                clocks.remove(0);
            }
            clocks.add(nearest);
        }
        return nearest;
    }

    /** No event so far has a later time, except one from a clock that was hours ahead and no longer is. */
    long latest() {
        return latest;
    }

    /** The wall-clock time up to which {@link #elapsed} has been counted, on the clock of the last event. */
    long mark() {
        return mark;
    }

    /** The milliseconds for which the log has been open. It never goes back. */
    long elapsed() {
        return elapsed;
    }

    void write(StateSink out) {
        LongStream.of(latest, mark, elapsed).forEach(out::putTime);
        out.putTime(clocks.size());
        for (PodClock clock : clocks) {
            out.putTime(clock.time);
            out.putTime(clock.elapsed);
        }
    }

    void read(StateReader in) throws IOException {
        latest = in.getLong();
        mark = in.getLong();
        elapsed = in.getTotal();
        for (int left = in.getCount(MAX_CLOCKS); left > 0; left--) {
            clocks.add(new PodClock(in.getLong(), in.getTotal()));
        }
    }
}
