package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tells how far the click feed has got, and so an impression's <em>age</em>: for how much of its life its clicks have
 * been delivered. There are two measures, and the greater holds.
 *
 * <p><b>By arrival.</b> The time since the impression arrived, less the feed's lag. A click with a time gives the lag
 * exactly. For clicks without one, the lag is the least delay among the latest, since a healthy feed always has some
 * prompt clicks. This needs no clock but the model's.
 *
 * <p><b>By event time.</b> The watermark less the impression's time, which lets a backfill run at full speed. The
 * watermark is the newest click time, less twice the disorder that has been seen. A click can take it no further than
 * the end of its impression's window or the present, which bounds the harm of a wrong clock. It takes effect after a
 * moment's settling, in which requests that were sent side by side can all arrive.
 *
 * <p>Where clicks come from a topic, neither measure passes what has been read of its slowest partition. A time that
 * all its partitions have reached needs no settling.
 */
final class ClickWatermark {
    private static final int LAG_CLICKS = 16;

    /** Clicks without an impression move the watermark to the earliest time among this many in a row. */
    private static final int BLOCK_CLICKS = 64;

    /** Disorder is remembered for one to two periods. A period has at least this many clicks, and windows. */
    private static final int PERIOD_CLICKS = 100;

    private static final int PERIOD_WINDOWS = 2;
    private static final long MAX_SETTLING_MILLIS = 1000;
    private static final int SETTLINGS_A_WINDOW = 8;

    private final long[] lags = new long[LAG_CLICKS];
    private final Mark newest = new Mark();
    private final Mark settling = new Mark();
    private final Mark settled = new Mark();

    /** How far clicks have been behind the watermark in event time, in the last period and in this one. */
    private final long[] disorder = new long[2];

    /** The same, as far as it was due to late delivery and not to a clock. */
    private final long[] straggling = new long[2];

    private SourceMarks sources = SourceMarks.NONE;

    /** Bit i says whether {@code lags[i]} is that of a click with a time. */
    private long timedLags;

    private long lagCount;
    private long settlingSince;
    private long periodSince;

    /** The event time that the sources had reached then. */
    private long periodFrom;

    private long periodClicks;
    private long blockClicks;
    private long blockTime;

    /** The least of the lags, which is negative while impressions are delivered after their clicks. */
    private long leastLag;

    private long greatestTimedLag;

    /** The least that the steady lag has ever been. Without times, that is how long the quickest users take. */
    private long healthyLag = Long.MAX_VALUE;

    /**
     * A click time. It speaks only for the impressions that had arrived by then, which are those before {@code end}.
     */
    private static final class Mark {
        long time;
        long end;

        void set(Mark other) {
            time = other.time;
            end = other.end;
        }
    }

    SourceMarks sources() {
        return sources;
    }

    void setSourceMarks(SourceMarks marks) {
        sources = marks;
    }

    /** Notes how much later than its impression a click was delivered. Without a time, that includes its delay. */
    void observeLag(long lag, boolean timed) {
        int slot = (int) (lagCount++ % LAG_CLICKS);
        lags[slot] = timed ? Math.max(0, lag) : lag;
        timedLags = timed ? timedLags | (1L << slot) : timedLags & ~(1L << slot);
        summariseLags();
    }

    /** Notes a click's time as it arrives. {@code joinedTime} is no later than the end of its impression's window. */
    void observeJoined(long joinedTime, long time, long lag, long impressionsEnd, JoinSettings settings) {
        long behind = passed(settling) - time;
        // In a source's backlog no other measure ends the wait, so one stray click must not make it long.
        disorder[1] = Math.max(disorder[1], sources.hasClicks() && behind > settings.maxWait() ? 0 : behind);
        // To wait for a click that is later than the longest wait would gain nothing.
        long late = Math.min(behind, lag);
        straggling[1] = Math.max(straggling[1], late <= settings.maxWait() ? late : 0);
        periodClicks++;
        advance(joinedTime, impressionsEnd);
        addToBlock(joinedTime, impressionsEnd);
    }

    /** Notes the time of a click that has no impression yet. */
    void addToBlock(long time, long impressionsEnd) {
        blockTime = blockClicks == 0 ? time : Math.min(blockTime, time);
        if (++blockClicks >= BLOCK_CLICKS) {
            blockClicks = 0;
            advance(blockTime, impressionsEnd);
        }
    }

    void advance(long time, long impressionsEnd) {
        newest.time = Math.max(newest.time, time);
        newest.end = impressionsEnd;
    }

    void passTime(long now, JoinSettings settings) {
        if (now - settlingSince >= Math.min(MAX_SETTLING_MILLIS, settings.window() / SETTLINGS_A_WINDOW)) {
            settled.set(settling);
            settling.set(newest);
            settlingSince = now;
        }
        long lasted = Math.max(now - periodSince, sources.confirmedUntil() - periodFrom);
        if (periodClicks >= PERIOD_CLICKS && lasted >= PERIOD_WINDOWS * settings.window()) {
            for (long[] periods : List.of(disorder, straggling)) {
                periods[0] = periods[1];
                periods[1] = 0;
            }
            periodClicks = 0;
            periodSince = now;
            periodFrom = sources.confirmedUntil();
        }
    }

    /** The age by event time of an impression that has a time, or a negative number if that is not known. */
    long eventAge(long entry, long time) {
        long complete = passed(settled) - 2 * Math.max(disorder[0], disorder[1]);
        return sources.hasClicks() || entry < settled.end ? Math.min(complete, sources.nextImpression()) - time : -1;
    }

    private long passed(Mark mark) {
        return Math.min(Math.max(mark.time, sources.confirmedUntil()), sources.clicksUntil());
    }

    /** The lag that every recent click has had. */
    long steadyLag() {
        return Math.max(0, leastLag);
    }

    /** The lag of the slowest recent clicks, as far as that is known. */
    long lag() {
        return Math.max(steadyLag(), Math.max(straggling[0], straggling[1]));
    }

    /** Whether clicks are a window late, or all of them half a window later than they once were. */
    boolean isBehind(long window) {
        return lag() >= window || 2 * Math.max(0, steadyLag() - healthyLag) >= window;
    }

    /** How long to wait past the window. It allows for disorder that is still growing. */
    long safeLag() {
        return Math.max(steadyLag(), greatestTimedLag) + 2 * Math.max(straggling[0], straggling[1]);
    }

    /**
     * For how long past its window an impression has been collecting clicks that count. That is 0 where clicks have
     * times, since those decide the label.
     */
    long overtime(long sinceArrival, JoinSettings settings) {
        return hasTimes() ? 0 : sinceArrival - leastLag - settings.window();
    }

    /** Whether most of the latest clicks had times. */
    boolean hasTimes() {
        return 2L * Long.bitCount(timedLags) > Math.min(lagCount, LAG_CLICKS);
    }

    void forgetLags() {
        lagCount = 0;
        timedLags = 0;
        Arrays.fill(straggling, 0);
        summariseLags();
    }

    private void summariseLags() {
        leastLag = Long.MAX_VALUE;
        greatestTimedLag = 0;
        for (int slot = 0; slot < Math.min(lagCount, LAG_CLICKS); slot++) {
            leastLag = Math.min(leastLag, lags[slot]);
            greatestTimedLag = Math.max(greatestTimedLag, (timedLags >>> slot & 1) == 0 ? 0 : lags[slot]);
        }
        // A few slow clicks may only have had slow users.
        leastLag = lagCount < LAG_CLICKS ? 0 : leastLag;
        healthyLag = lagCount < LAG_CLICKS ? Long.MAX_VALUE : Math.min(healthyLag, steadyLag());
    }

    void write(StateSink out) {
        Stream.of(lags, disorder, straggling).flatMapToLong(Arrays::stream).forEach(out::putTime);
        for (Mark mark : List.of(newest, settling, settled)) {
            out.putTime(mark.time);
            out.putTime(mark.end);
        }
        LongStream.of(
                        timedLags,
                        lagCount,
                        settlingSince,
                        periodSince,
                        periodFrom,
                        periodClicks,
                        blockClicks,
                        blockTime,
                        healthyLag)
                .forEach(out::putTime);
    }

    void read(StateReader in) throws IOException {
        for (long[] values : List.of(lags, disorder, straggling)) {
            for (int i = 0; i < values.length; i++) {
                values[i] = in.getLong();
            }
        }
        for (Mark mark : List.of(newest, settling, settled)) {
            mark.time = in.getLong();
            mark.end = in.getLong();
        }
        timedLags = in.getLong();
        lagCount = in.getTotal();
        settlingSince = in.getLong();
        periodSince = in.getLong();
        periodFrom = in.getLong();
        periodClicks = in.getLong();
        blockClicks = in.getLong();
        blockTime = in.getLong();
        healthyLag = in.getLong();
        summariseLags();
    }
}
