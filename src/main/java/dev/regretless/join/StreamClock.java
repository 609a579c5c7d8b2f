package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * The time that a stream of events has reached: the greatest median so far of its latest times. So one event cannot
 * move it, and a sender that is behind does not hold it back. It jumps by more than a window only if most events agree.
 * It goes back only once the median has stayed far behind it for a window, as when an older backlog follows a newer
 * one.
 */
final class StreamClock {

    private static final int LATEST = 15;
    private static final int MEDIAN_EVERY = 8;
    /** A jump goes no further than the time that all but this many of the latest events have reached. */
    private static final int DISSENTERS = 3;

    private static final long NOT_BEHIND = Long.MAX_VALUE;

    private long[] times = new long[LATEST];
    private long count;
    private long now;
    /** The least median since one was last within a window of the clock. */
    private long behindSince = NOT_BEHIND;

    /** In epoch milliseconds, or 0 before any event. */
    long now() {
        return now;
    }

    /** Takes an event's time, and returns whether the clock has gone back. */
    boolean observe(long time, long window) {
        times[(int) (count++ % LATEST)] = time;
        if (count > LATEST && count % MEDIAN_EVERY != 0) {
            return false;
        }
        long[] sorted = Arrays.copyOf(times, (int) Math.min(count, LATEST));
        Arrays.sort(sorted);
        long median = sorted[(sorted.length - 1) / 2];
        behindSince = median < now - window ? Math.min(behindSince, median) : NOT_BEHIND;
        boolean back = median - window >= behindSince;
        now = back || count <= LATEST ? median : Math.max(now, median > now + window ? sorted[DISSENTERS] : median);
        return back;
    }

    void write(StateSink out) {
        out.putLongs(times);
        out.putLongs(new long[] {count, now, behindSince});
    }

    void read(StateReader in) throws IOException {
        times = in.getLongs(LATEST);
        count = in.getTotal();
        now = in.getTotal();
        behindSince = in.getLong();
    }
}
