package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.util.stream.LongStream;

/**
 * Clicks that came before their impression. The latest are remembered, and an impression takes its click from
 * here however late it comes. So a backlog of impressions costs no label.
 *
 * <p>They also show the health of the impression feed. Each click is judged when it has waited a window, and a {@link
 * Cusum} compares the share that is still unmatched with its healthy value. While that is in doubt, no click is counted
 * as an orphan before the deadline. Nor is any conversion, which may have to wait for the parent's window.
 */
final class EarlyClicks {

    private static final double MIN_CLICKS = 100;
    private static final double MEMORY_CLICKS = 2000;
    private static final double MIN_UNMATCHED_SHARE = 0.05;

    /** The fault that is tested for: only this share of the clicks that would match still do. */
    private static final double FAULTY_SHARE = 0.6;

    private static final int ARRIVAL = 0;
    private static final int TIME = 1;

    /** The click's number among all clicks, times two, plus {@link #JOINED}. */
    private static final int STATE = 2;

    private static final int JOINED = 1;

    private final KeyRing ring = new KeyRing(3, KeyRing.MAX_CAPACITY);
    private final Cusum test = new Cusum();

    /** The entries before this have been judged, and those before {@code firstWaiting} have stopped waiting too. */
    private long firstUnjudged;

    private long firstWaiting;

    /** How many entries from {@code firstWaiting} on have been joined. */
    private long joinedAhead;

    private long clicks;
    private long judgedClicks;
    private long orphans;
    private long healthyAt;

    /** The newest time of a click that had to be forgotten before its impression came. */
    private long forgottenThrough;

    /** Fading counts of the healthy past. */
    private double judged;

    private double unmatched;

    boolean contains(long id) {
        return ring.find(id) >= 0;
    }

    /** Counts a click that found its impression at once. */
    void addMatched() {
        clicks++;
    }

    void add(long id, long time, Arrival arrival, JoinSettings settings) {
        long entry = ring.add(id);
        ring.set(entry, ARRIVAL, arrival.elapsed());
        ring.set(entry, TIME, time);
        ring.set(entry, STATE, clicks++ << 1);
        if (ring.size() > settings.earlyClicks()) {
            long oldest = time(ring.first());
            if (!isJoined(ring.first()) && oldest <= arrival.wallTime()) {
                forgottenThrough = Math.max(forgottenThrough, oldest);
            }
            passTime(arrival.elapsed(), settings);
        }
    }

    /** Marks the id's click as joined and returns its entry, or −1 if there is none to join. */
    long take(long id) {
        long entry = ring.find(id);
        if (entry < 0 || isJoined(entry)) {
            return -1;
        }
        ring.set(entry, STATE, ring.get(entry, STATE) | JOINED);
        joinedAhead += entry >= firstWaiting ? 1 : 0;
        return entry;
    }

    /** Whether the click of an impression with this time, which has yet to come, may have been forgotten. */
    boolean mayHaveLost(long time) {
        return time != Example.NO_TIME && time <= forgottenThrough && forgottenThrough > 0;
    }

    long time(long entry) {
        return ring.get(entry, TIME);
    }

    long arrival(long entry) {
        return ring.get(entry, ARRIVAL);
    }

    void passTime(long now, JoinSettings settings) {
        for (; hasWaited(firstUnjudged, now - settings.window(), settings); firstUnjudged++) {
            long number = ring.get(firstUnjudged, STATE) >>> 1;
            judge(number - judgedClicks + (isJoined(firstUnjudged) ? 1 : 0), isJoined(firstUnjudged) ? 0 : 1);
            judgedClicks = number + 1;
        }
        if (firstUnjudged == ring.end()) {
            judge(clicks - judgedClicks, 0);
            judgedClicks = clicks;
        }
        healthyAt = test.alarm() ? healthyAt : now;
        if (now - healthyAt >= settings.acceptAfter()) {
            accept();
        }
        long arrivedBy = now - (test.sum() > 0 || settings.conversions() ? settings.deadline() : settings.window());
        while (firstWaiting < firstUnjudged
                && (isJoined(firstWaiting) || hasWaited(firstWaiting, arrivedBy, settings))) {
            joinedAhead -= isJoined(firstWaiting) ? 1 : 0;
            orphans += isJoined(firstWaiting++) ? 0 : 1;
        }
        while (ring.size() > settings.earlyClicks() && ring.first() < firstWaiting) {
            ring.removeFirst();
        }
    }

    private boolean hasWaited(long entry, long arrivedBy, JoinSettings settings) {
        return entry < ring.end() && (arrival(entry) <= arrivedBy || ring.end() - entry > settings.earlyClicks());
    }

    private void judge(long matched, int missed) {
        if (judged >= MIN_CLICKS) {
            double healthy = Math.max(MIN_UNMATCHED_SHARE, unmatched / judged);
            test.add((double) matched * StrictMath.log(FAULTY_SHARE));
            test.add(missed * StrictMath.log((1 - FAULTY_SHARE * (1 - healthy)) / healthy));
        }
        if (!test.alarm()) {
            double count = (double) Math.max(0, matched) + missed;
            double kept = 1 / (1 + count / MEMORY_CLICKS);
            judged = judged * kept + count;
            unmatched = unmatched * kept + missed;
        }
    }

    private boolean isJoined(long entry) {
        return (ring.get(entry, STATE) & JOINED) != 0;
    }

    /** Whether far more clicks than usual find no impression. */
    boolean alarm() {
        return test.alarm();
    }

    /** Begins a new healthy past. */
    void accept() {
        test.reset();
        judged = 0;
        unmatched = 0;
    }

    /** The clicks that have yet to be judged, or to be given up. */
    long unsettled() {
        return ring.end() - firstWaiting;
    }

    /** Those of them that lack their impression. */
    long waiting() {
        return unsettled() - joinedAhead;
    }

    long orphans() {
        return orphans;
    }

    long bytes() {
        return ring.bytes();
    }

    void write(StateSink out) {
        ring.write(out);
        test.write(out);
        LongStream.of(firstUnjudged, firstWaiting, clicks, judgedClicks, orphans)
                .forEach(out::putLong);
        out.putTime(healthyAt);

        out.putDouble(judged);
        out.putDouble(unmatched);
    }

    void read(StateReader in) throws IOException {
        ring.read(in);
        test.read(in);
        firstUnjudged = in.getLong();
        firstWaiting = in.getLong();
        clicks = in.getTotal();
        judgedClicks = in.getTotal();
        orphans = in.getTotal();
        healthyAt = in.getLong();
        judged = in.getSum();
        unmatched = in.getSum();
        StateReader.require(
                ring.first() <= firstWaiting && firstWaiting <= firstUnjudged && firstUnjudged <= ring.end(),
                "its early clicks do not add up");
        joinedAhead = LongStream.range(firstWaiting, ring.end())
                .filter(this::isJoined)
                .count();
    }

    void writeLoss(StateSink out) {
        out.putTime(forgottenThrough);
    }

    void readLoss(StateReader in) throws IOException {
        forgottenThrough = in.getTotal();
    }
}
