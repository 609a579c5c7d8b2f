package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Decides whether pending impressions have had their clicks. They are cut into <em>runs</em> of a sixteenth of a
 * window. A {@link Cusum} goes over the runs from the oldest to the newest, and compares each one's clicks so far with
 * what {@link ClickBaseline} and {@link ClickCurve} forecast for its age.
 *
 * <p>A run is faulty if the sum next reaches its ceiling, and healthy if it next reaches 0. Learning stops while any
 * run is faulty. The test is repeated as clicks come, so runs whose clicks turn up are released. At its deadline, a run
 * is dropped if a faulty one starts within its window, since the fault may have cost it clicks too. It is dropped
 * whole: to keep only its clicked impressions would bias the rate the other way.
 */
final class ClickGuard {
    private static final int RUNS_A_WINDOW = 16;
    private static final int MAX_RUNS = 256;
    private static final double MIN_PERIOD_CLICKS = 20;

    /** With this much evidence and no alarm yet, a run waits for more. It is learned if none comes. */
    private static final double DOUBT = 3;

    private final Impressions impressions;
    private final ClickBaseline baseline = new ClickBaseline();
    private final ClickCurve curve = new ClickCurve();

    /** The evidence of the runs that have been decided. */
    private final Cusum decidedEvidence = new Cusum();

    /** The undecided runs. They follow from the impressions, so they are not stored. */
    private final ArrayDeque<Run> runs = new ArrayDeque<>();

    /** The last run that was decided, and whether it was dropped. */
    private StretchEnd decided = StretchEnd.NONE;

    private boolean dropping;
    private StretchEnd periodStart = StretchEnd.NONE;
    private StretchEnd lastLearned = StretchEnd.NONE;

    /** An operator has vouched for the entries before this. */
    private long acceptedEnd;

    /** As of the last review. */
    private double shortfall;

    /**
     * During an alarm, clicks without times have come this far out of order. The entries before {@code alarmEnd} were
     * pending then, and wait until they are that old, so that their last clicks are not missed.
     */
    private long alarmDisorder;

    private long alarmEnd;

    private enum Verdict {
        HEALTHY,
        DOUBTFUL,
        FAULTY
    }

    private static final class Run {
        long first;
        long startTime;
        long startArrival;
        long end;
        long time;
        long arrival;
        double examples;
        double score;
        double clicks;

        StretchEnd span() {
            return new StretchEnd(end, time, arrival);
        }
    }

    ClickGuard(Impressions impressions) {
        this.impressions = impressions;
    }

    ClickBaseline baseline() {
        return baseline;
    }

    ClickCurve curve() {
        return curve;
    }

    /** The last run that was decided. */
    StretchEnd decided() {
        return decided;
    }

    boolean isDropping() {
        return dropping;
    }

    /** For how long nothing has been learned, up to the last run that was dropped. */
    long droppingFor() {
        return dropping ? decided.since(lastLearned) : 0;
    }

    /** Counts a click for its impression, which must be pending. */
    void addClick(long entry) {
        for (Iterator<Run> newestFirst = runs.descendingIterator(); newestFirst.hasNext(); ) {
            Run run = newestFirst.next();
            if (entry >= run.first) {
                run.clicks += entry < run.end ? 1 : 0;
                return;
            }
        }
    }

    /** Notes that a click came for an impression this much older than the newest that has had one. */
    void observeDisorder(long millis) {
        alarmDisorder = shortfall > 0 ? Math.max(alarmDisorder, millis) : alarmDisorder;
    }

    /** Decides the oldest undecided run, which is due, or returns false if it has to be held. */
    boolean decide(ImpressionAges ages) {
        long window = ages.settings().window();
        cutRuns(window);
        Run oldest = runs.getFirst();
        Verdict verdict = judge(oldest, ages);
        if (!ages.isPastDeadline(oldest.span()) && waits(oldest, verdict, ages)) {
            return false;
        }
        decidedEvidence.add(evidence(oldest, ages));
        decided = runs.removeFirst().span();
        dropping = verdict == Verdict.FAULTY;
        lastLearned = dropping && lastLearned.end() > 0 ? lastLearned : decided;
        if (decided.since(periodStart) >= window && baseline.endPeriod(MIN_PERIOD_CLICKS)) {
            periodStart = decided;
        }
        return true;
    }

    /** Adds a learned impression to the healthy past. {@code clickShare} discounts a click that had longer to come. */
    void addLearned(long entry, double clickShare) {
        if (entry >= acceptedEnd) {
            boolean clicked = impressions.is(entry, Impressions.CLICKED);
            baseline.add(1, impressions.warmProbability(entry), clicked ? clickShare : 0);
            if (clicked) {
                curve.add(impressions.bin(entry));
            }
        }
    }

    /** How many clicks the faulty runs lack. It is 0 if there is no alarm, and at least 1 if there is. */
    double shortfall() {
        return shortfall;
    }

    /** Brings {@link #shortfall} up to date. */
    void review(ImpressionAges ages) {
        cutRuns(ages.settings().window());
        Cusum test = decidedEvidence.copy();
        double faulty = 0;
        double undecided = 0;
        for (Run run : runs) {
            test.add(evidence(run, ages));
            undecided = test.sum() == 0 ? 0 : undecided + forecast(run, ages) - run.clicks;
            if (test.sum() == Cusum.CEILING) {
                faulty = Math.max(1, faulty + undecided);
                undecided = 0;
            }
        }
        shortfall = test.alarm() ? Math.max(1, faulty) : faulty;
        alarmEnd = shortfall > 0 ? impressions.end() : alarmEnd;
        alarmDisorder = decided.end() < alarmEnd ? alarmDisorder : 0;
    }

    /** Takes the present clicks for the truth: nothing that is pending is dropped, and a new healthy past begins. */
    void accept() {
        acceptedEnd = impressions.end();
        dropping = false;
        baseline.reset();
        decidedEvidence.reset();
        shortfall = 0;
        alarmEnd = 0;
        runs.clear();
    }

    /** A longer window can only catch more clicks, so the healthy past stays. Under a shorter one it does not hold. */
    void changeWindow(boolean shorter) {
        curve.reset();
        runs.clear();
        if (shorter) {
            accept();
        }
    }

    /** Counts the undecided runs again, after some of their impressions have been dropped. */
    void recount() {
        runs.clear();
    }

    /** Says that the entries before {@code head} were decided elsewhere. */
    void startAt(long head) {
        decided = new StretchEnd(head, 0, 0);
    }

    private boolean waits(Run oldest, Verdict verdict, ImpressionAges ages) {
        long window = ages.settings().window();
        // Doubt is worth a wait only while there are younger impressions, whose clicks may settle it.
        if (verdict == Verdict.FAULTY
                || (verdict == Verdict.DOUBTFUL && ages.of(runs.getLast().span()) < window)) {
            return true;
        }
        // While clicks trickle in, a run that was released as soon as it passed the test would still lack some.
        if (oldest.first < alarmEnd && ages.of(oldest.span()) < alarmDisorder) {
            return true;
        }
        Cusum test = decidedEvidence.copy();
        boolean cleared = !test.alarm();
        for (Run run : runs) {
            test.add(evidence(run, ages));
            cleared |= test.sum() == 0;
            if (cleared && test.alarm()) {
                return true;
            }
        }
        return false;
    }

    private Verdict judge(Run oldest, ImpressionAges ages) {
        long window = ages.settings().window();
        Cusum test = decidedEvidence.copy();
        for (Run run : runs) {
            if (test.sum() == 0 && run.span().since(oldest.span()) > window) {
                return Verdict.HEALTHY;
            }
            test.add(evidence(run, ages));
            if (test.sum() == Cusum.CEILING) {
                return Verdict.FAULTY;
            }
        }
        return test.alarm() ? Verdict.FAULTY : test.sum() >= DOUBT ? Verdict.DOUBTFUL : Verdict.HEALTHY;
    }

    private double evidence(Run run, ImpressionAges ages) {
        return baseline.isReady()
                ? baseline.evidence(forecast(run, ages), run.clicks, RUNS_A_WINDOW * run.examples)
                : 0;
    }

    private double forecast(Run run, ImpressionAges ages) {
        return baseline.forecast(run.examples, run.score)
                * curve.shareBy(ages.of(run.span()), ages.settings().window())
                * ages.growth(run.arrival);
    }

    private void cutRuns(long window) {
        long length = window / RUNS_A_WINDOW;
        Run run = runs.peekLast();
        for (long entry = run == null ? decided.end() : run.end; entry < impressions.end(); entry++) {
            long time = Math.max(
                    run == null ? decided.time() : run.time,
                    impressions.is(entry, Impressions.TIMED) ? impressions.time(entry) : 0);
            long arrival = impressions.arrival(entry);
            if (run == null || time - run.startTime > length || arrival - run.startArrival > length) {
                if (runs.size() == MAX_RUNS) {
                    return;
                }
                run = new Run();
                run.first = entry;
                run.startTime = time;
                run.startArrival = arrival;
                runs.addLast(run);
            }
            run.end = entry + 1;
            run.time = time;
            run.arrival = arrival;
            if (!impressions.is(entry, Impressions.UNDONE | Impressions.DROPPED)) {
                run.examples++;
                run.score += impressions.warmProbability(entry);
                run.clicks += impressions.is(entry, Impressions.CLICKED) ? 1 : 0;
            }
        }
    }

    void write(StateSink out) {
        baseline.write(out);
        curve.write(out);
        decidedEvidence.write(out);
        Stream.of(decided, periodStart, lastLearned).forEach(span -> span.write(out));
        out.putBoolean(dropping);
        out.putLong(acceptedEnd);
        LongStream.of(Double.doubleToLongBits(shortfall), alarmDisorder, alarmEnd)
                .forEach(out::putTime);
    }

    void read(StateReader in) throws IOException {
        baseline.read(in);
        curve.read(in);
        decidedEvidence.read(in);
        decided = StretchEnd.read(in);
        periodStart = StretchEnd.read(in);
        lastLearned = StretchEnd.read(in);
        dropping = in.getBoolean();
        acceptedEnd = in.getLong();
        shortfall = in.getSum();
        alarmDisorder = in.getLong();
        alarmEnd = in.getLong();
    }
}
