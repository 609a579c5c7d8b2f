package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * How far the click feed has got, and so an impression's <em>age</em>: for how much of its life its clicks have been
 * delivered. Where events have times, the watermark is the time of the latest clicks less twice their disorder, which
 * lets a backlog run at full speed. In any case an impression ages as it waits, less the lag of the feed. Neither
 * passes what has been read of a topic's slowest partition.
 *
 * <p>Each figure is the second greatest of its kind, or the least of several, so that one click changes nothing.
 */
final class Watermark {

    private static final int LATEST = 16;
    /** Disorder is remembered for one to two periods. A period has at least this many clicks, and windows. */
    private static final int PERIOD_CLICKS = 100;

    private static final int PERIOD_WINDOWS = 2;
    /** Requests that were sent side by side arrive within this time. */
    private static final long SETTLING_MILLIS = 1000;

    private JoinSettings settings;
    private SourceMarks sources = SourceMarks.NONE;
    /** Of the latest clicks that have times, and of all the latest. */
    private long[] times = new long[LATEST];

    private long[] lags = new long[LATEST];
    /** The two greatest distances of a click behind the front, in the last period and in this one. */
    private long[] behind = new long[4];

    private long timeCount;
    private long lagCount;
    /** One bit for each of the latest clicks, which is set if it had a time. */
    private long timedClicks = -1;

    private long periodClicks;
    private long periodSince;
    /** The least that the steady lag has ever been. Without times, that is how long the quickest users take. */
    private long healthyLag = Long.MAX_VALUE;
    /** On the model's clock. */
    private long now;
    /** The event time that clicks have reached: now, a moment ago, and a moment before that. */
    private long front;

    private long settling;
    private long settled;
    private long settlingSince;

    /** These follow from the arrays. */
    private long newestTime;

    private long leastLag;
    private long disorder;

    Watermark(JoinSettings settings) {
        this.settings = settings;
    }

    void configure(JoinSettings changed, SourceMarks marks) {
        settings = changed;
        sources = marks;
    }

    SourceMarks sources() {
        return sources;
    }

    long now() {
        return now;
    }

    /** Notes how much later than its impression a click was delivered. Without a time, that includes its delay. */
    void addLag(long lag, boolean timed) {
        lags[(int) (lagCount++ % LATEST)] = lag;
        timedClicks = 2 * timedClicks + (timed ? 1 : 0);
        periodClicks++;
        summarise();
        healthyLag = lagCount < LATEST ? Long.MAX_VALUE : Math.min(healthyLag, steadyLag());
    }

    /** Notes a click that happened within its window: the time that it vouches for, and that at which it was due. */
    void addTime(long time, long due) {
        times[(int) (timeCount++ % LATEST)] = time;
        // To wait for a click that is later than the longest wait would gain nothing.
        long distance = front - due <= settings.maxWait() ? front - due : 0;
        behind[3] = Math.max(behind[3], Math.min(behind[2], distance));
        behind[2] = Math.max(behind[2], distance);
    }

    private void summarise() {
        long greatest = 0;
        int early = 0;
        newestTime = 0;
        leastLag = Long.MAX_VALUE;
        for (int i = 0; i < LATEST; i++) {
            newestTime = Math.max(newestTime, Math.min(greatest, times[i]));
            greatest = Math.max(greatest, times[i]);
            leastLag = Math.min(leastLag, lags[i]);
            early += lags[i] < 0 ? 1 : 0;
        }
        // It is negative while most clicks are delivered before their impressions.
        leastLag = 2 * early > LATEST ? leastLag : Math.max(0, leastLag);
        disorder = Math.max(Math.min(behind[0], behind[2]), Math.max(behind[1], behind[3]));
    }

    /** Takes the model's clock, and the two of {@link Runs}. */
    void passTime(long elapsed, long streamTime, long clock) {
        now = elapsed;
        front = sources.hasClicks() ? sources.clicksUntil() : Math.min(newestTime, streamTime);
        if (now - settlingSince >= SETTLING_MILLIS) {
            settled = settling;
            settling = front;
            settlingSince = now;
        }
        if (periodClicks >= PERIOD_CLICKS && clock - periodSince >= PERIOD_WINDOWS * settings.window()) {
            behind = new long[] {behind[2], behind[3], 0, 0};
            periodClicks = 0;
            periodSince = clock;
            summarise();
        }
    }

    /** The event time up to which all clicks should have been delivered. */
    long position() {
        return Math.min(front - 2 * disorder, sources.nextImpression());
    }

    /**
     * Takes an impression's time in the stream, if it has one, and its arrival. The feed is allowed at most the
     * longest wait, so an impression that must leave is judged as one that has had its whole window.
     */
    long age(long time, long arrival) {
        long reached = Math.max(position(), Math.min(front - settings.maxWait(), sources.nextImpression()));
        return Math.max(since(time, reached), heard(arrival) - Math.min(lag(), settings.maxWait()));
    }

    /** Whether the clicks of its window should all have come. That allows for disorder that is still growing. */
    boolean isDelivered(long time, long arrival) {
        return Math.max(since(time, position()), heard(arrival) - steadyLag() - 2 * disorder) >= settings.window();
    }

    /** Whether it has waited for as long as it may. A wait for a topic is free while newer impressions wait too. */
    boolean isPastDeadline(long time, long arrival) {
        long reached = sources.hasClicks() ? Math.min(front, sources.nextImpression()) : Math.min(front, settled);
        return Math.max(since(time, reached), sources.paced() ? heard(arrival) : now - arrival) >= settings.deadline();
    }

    /** Whether clicks come from a topic that has not been read to the end of its window. */
    boolean isUnread(long time, long arrival) {
        return Math.max(since(time, front), heard(arrival)) < settings.window();
    }

    private static long since(long time, long reached) {
        return time == Example.NO_TIME ? -1 : reached - time;
    }

    private long heard(long arrival) {
        return Math.min(now, sources.heardAt()) - arrival;
    }

    /** The lag that every recent click has had. */
    long steadyLag() {
        return Math.max(0, leastLag);
    }

    /** Whether most clicks come before their impressions, which {@link #overtime} then allows for. */
    boolean areClicksFirst() {
        return leastLag < 0;
    }

    long lag() {
        return Math.max(steadyLag(), disorder);
    }

    /** Whether clicks are a window late, or all of them half a window later than they once were. */
    boolean isBehind() {
        return lag() >= settings.window() || 2 * Math.max(0, steadyLag() - healthyLag) >= settings.window();
    }

    /** Whether most of the latest clicks were judged by their times. */
    boolean hasTimes() {
        return 2 * Integer.bitCount((char) timedClicks) > LATEST;
    }

    /** For how long past its window an impression has collected clicks, which without times count until it leaves. */
    long overtime(long arrival) {
        return hasTimes() ? 0 : now - arrival - leastLag - settings.window();
    }

    /** Takes the feed's present lag and disorder for normal. */
    void forgetLags() {
        Stream.of(lags, behind).forEach(values -> Arrays.fill(values, 0));
        lagCount = 0;
        summarise();
    }

    /** For when the stream's time has gone back, so that the clicks so far speak for none of what comes. */
    void reset() {
        Arrays.fill(times, 0);
        front = 0;
        forgetLags();
    }

    void write(StateSink out) {
        Stream.of(times, lags, behind).forEach(out::putLongs);
        out.putLongs(new long[] {timeCount, lagCount, timedClicks, periodClicks, periodSince, healthyLag});
        out.putLongs(new long[] {now, front, settling, settled, settlingSince});
    }

    void read(StateReader in) throws IOException {
        times = in.getLongs(LATEST);
        lags = in.getLongs(LATEST);
        behind = in.getLongs(behind.length);
        timeCount = in.getTotal();
        lagCount = in.getTotal();
        timedClicks = in.getLong();
        periodClicks = in.getTotal();
        periodSince = in.getLong();
        healthyLag = in.getLong();
        now = in.getLong();
        front = in.getLong();
        settling = in.getLong();
        settled = in.getLong();
        settlingSince = in.getLong();
        summarise();
    }
}
