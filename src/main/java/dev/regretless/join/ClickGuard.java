package dev.regretless.join;

import dev.regretless.join.Impressions.Fact;
import dev.regretless.join.Runs.Run;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether pending impressions have had their clicks. A {@link Cusum} goes over the {@link Runs} from the oldest
 * on, and compares each one's clicks so far with the forecast for its age.
 *
 * <p>The oldest run is held if the sum reaches its ceiling from a start within the run's window, since that fault may
 * have cost it clicks too. The test is repeated as clicks come. At the deadline a general shortfall is dropped, and
 * whole: to keep only its clicked impressions would bias the rate the other way. Any other may be real, and to go on
 * serving the old price would overbid. So it is learned, and shows until the rate is back.
 */
final class ClickGuard {

    private static final int MAX_TESTED_RUNS = 512;
    /** With this much evidence and no alarm yet, a run waits for more. Six missing clicks in a row give it. */
    private static final double DOUBT = 3;

    private static final double RECOVERED = 0.9;

    private final JoinState join;
    private final ClickBaseline baseline = new ClickBaseline();
    private final ClickCurve curve = new ClickCurve();
    /** The evidence of the runs that have left. */
    private final Cusum past = new Cusum();

    /** The entries before this have had their verdict. */
    private long decidedEnd;
    /** Whether the latest verdict was to drop. */
    private boolean dropping;
    /** The entries before this are taken as they are. */
    private long acceptedEnd;
    /** On {@link Runs#clock}: the last run that left, and the last that left with nothing amiss. */
    private long leftAt;

    private long healthyAt;
    /** The rate before a shortfall that is being learned, or 0. */
    private double formerRate;
    /**
     * During an alarm, clicks without times have come this far out of order. The entries before {@code alarmEnd} were
     * pending then, and wait past their window for twice the excess, so that their last clicks are not missed.
     */
    private long alarmDisorder;

    private long alarmEnd;
    /** As of the last review. The parts are there during an alarm, and are counted again once or twice a window. */
    private double shortfall;

    private @Nullable Parts parts;
    private long partsAt;

    /** What the test found. The first fault is in the runs numbered from {@code from} and before {@code to}. */
    private static final class Finding {
        int from;
        int to;
        double missing;
        boolean faulty;
        boolean doubtful;
    }

    ClickGuard(JoinState join) {
        this.join = join;
    }

    ClickBaseline baseline() {
        return baseline;
    }

    ClickCurve curve() {
        return curve;
    }

    boolean isDropping() {
        return dropping;
    }

    /** How many clicks the faulty runs lack. It is 0 if nothing is amiss, and otherwise at least 1. */
    double shortfall() {
        return Math.max(shortfall, formerRate > 0 ? 1 : 0);
    }

    @Nullable
    Parts parts() {
        return parts;
    }

    /** Notes that a click came for an impression this much older than the newest that has had one. */
    void observeDisorder(long millis) {
        alarmDisorder = shortfall > 0 ? Math.max(alarmDisorder, millis) : alarmDisorder;
    }

    /** Gives a verdict on the oldest pending impression, which is due, or returns false if it has to be held. */
    boolean decide() {
        if (join.head < decidedEnd) {
            return true;
        }
        join.runs.closeOldest();
        Run run = join.runs.get(0);
        Finding found = test();
        boolean silent = join.counts.clickedEnd() <= join.head && join.isSilent();
        found.faulty |= silent && join.missingClicks() > 0;
        boolean unsure = found.doubtful || silent;
        boolean trickling =
                run.first < alarmEnd && join.ageOf(run.end - 1) < 2 * alarmDisorder - join.settings.window();
        if (run.end > acceptedEnd
                && !join.isPastDeadline(run.end - 1)
                && (found.faulty || trickling || (unsure && mayClicksStillCome()))) {
            return false;
        }
        boolean faulty = found.faulty && run.end > acceptedEnd;
        if (faulty && found.to > 0) {
            long end = join.runs.get(found.to - 1).end;

            if (run.clock - healthyAt >= join.settings.acceptAfter() && join.missingClicks() == 0) {
                accept(end);
            } else if (!dropping && !count(found).isGeneral()) {
                double former = Math.max(formerRate, baseline.rate());
                accept(end);
                formerRate = former;
                join.runs.forgetScores();
            }
        }
        dropping = faulty && run.end > acceptedEnd;
        decidedEnd = run.end;
        return true;
    }

    /** A sender that gives times is promised labels that do not depend on delivery. Others wait only among traffic. */
    private boolean mayClicksStillCome() {
        return join.ageOf(join.impressions.end() - 1) < join.settings.window()
                || join.missingClicks() > 0
                || (join.head < join.impressions.end()
                        && join.impressions.has(join.head, Fact.TIMED)
                        && join.counts.clickedEnd() <= join.head);
    }

    /** Ends the oldest run, whose impressions have all left. */
    void finish(Run run) {
        past.add(evidence(0));
        // What left in doubt stays out of the past, which would otherwise follow a loss before it could be told.
        // A fall that is being learned is the new past, so that it is not judged again as it goes on.
        if (!dropping && (run.end > acceptedEnd || formerRate > 0) && past.sum() < DOUBT) {
            double windows = (double) (run.clock - leftAt) / (double) join.settings.window();
            long rows = LongStream.range(run.first, run.end)
                    .filter(entry -> !join.impressions.isLeftOut(entry))
                    .count();
            long clicks = LongStream.range(run.first, run.end)
                    .filter(entry -> !join.impressions.isLeftOut(entry) && join.impressions.isClicked(entry))
                    .count();
            baseline.add(
                    (double) rows,
                    (double) clicks / growth(run),
                    run.examples,
                    run.clicks / growth(run),
                    run.score,
                    windows);
        }
        boolean over =
                baseline.isAtLeast(RECOVERED * formerRate) || run.clock - healthyAt >= join.settings.acceptAfter();
        formerRate = over ? 0 : formerRate;
        leftAt = run.clock;
        healthyAt = dropping || formerRate > 0 ? healthyAt : leftAt;
    }

    /** Brings {@link #shortfall} and {@link #parts} up to date. */
    void review() {
        Finding found = test();
        shortfall = found.missing;
        alarmEnd = shortfall > 0 ? join.impressions.end() : alarmEnd;
        alarmDisorder = join.head < alarmEnd ? alarmDisorder : 0;
        long now = join.runs.clock() + join.watermark.now();
        if (found.to == 0 || parts == null || now - partsAt >= join.settings.window()) {
            parts = found.to == 0 ? null : count(found);
            partsAt = now;
        }
    }

    /** Begins a new past, and takes the impressions before an entry as they are, but none after the newest click. */
    void accept(long end) {
        acceptedEnd = Math.min(end, join.counts.clickedEnd());
        join.counts.guessAfresh(join.rate());
        baseline.reset();
        past.reset();
        dropping &= decidedEnd > acceptedEnd;
        healthyAt = leftAt;
        formerRate = 0;
        shortfall = 0;
        alarmEnd = 0;
    }

    /** It looks as far ahead as a live run could, so that a backlog is judged alike. */
    private Finding test() {
        var found = new Finding();
        Cusum sum = past.copy();
        boolean clear = false;
        double missing = 0;
        for (int number = 0, start = 0; number < Math.min(MAX_TESTED_RUNS, join.runs.size()); number++) {
            Run run = join.runs.get(number);
            long later = run.clock - join.runs.get(0).clock;
            if (later > join.settings.deadline()) {
                break;
            } else if (sum.sum() == 0) {
                start = number;
                missing = 0;
                clear |= !found.faulty && later > join.settings.window();
            }
            sum.add(evidence(number));
            missing += forecast(run) - run.clicks;
            if (sum.sum() == Cusum.CEILING) {
                found.from = found.to == 0 ? start : found.from;
                found.to = found.from == start ? number + 1 : found.to;
                found.missing = Math.max(1, found.missing + missing);
                found.faulty |= !clear;
                missing = 0;
            }
        }
        found.missing = Math.max(found.missing, sum.alarm() ? 1 : 0);
        found.faulty |= !clear && sum.alarm();
        found.doubtful = !clear && sum.sum() >= DOUBT;
        return found;
    }

    private double evidence(int number) {
        Run run = join.runs.get(number);
        if (run.end <= acceptedEnd) {
            return -Cusum.CEILING;
        }
        // A run that came as one batch stands for all the time until the next.
        long lasted =
                number + 1 < join.runs.size() ? join.runs.get(number + 1).clock - run.clock : join.ageOf(run.end - 1);
        double runsAWindow =
                Math.max(1, Math.min(Runs.A_WINDOW, (double) join.settings.window() / (double) Math.max(1, lasted)));
        return baseline.evidence(forecast(run), run.clicks, runsAWindow * run.examples * baseline.rate());
    }

    private double forecast(Run run) {
        double whole;
        if (baseline.isReady()) {
            whole = baseline.forecast(run.examples, run.score, (double) (run.end - run.first));
        } else if (join.counts.clickedEnd() > 0) {
            whole = run.examples * join.guessRate();
        } else {
            whole = mayClicksStillCome() ? run.examples * Math.max(join.rate(), join.guessRate()) : 0;
        }
        return whole * curve.shareBy(join.ageOf(run.end - 1), join.settings.window()) * growth(run);
    }

    /** The clicks that a run should have collected while it was held, over those of its window. */
    private double growth(Run run) {
        return join.lateClicks.correction(0) / join.lateClicks.correction(join.firstLateStage(run.end - 1));
    }

    private Parts count(Finding found) {
        var counted = new Parts();
        for (int number = found.from; number < found.to; number++) {
            Run run = join.runs.get(number);
            double forecast = forecast(run);
            LongStream.range(run.first, run.end)
                    .filter(join.impressions::isEvidence)
                    .forEach(entry -> {
                        int part = (int) join.impressions.get(entry, Fact.PART);
                        double share =
                                run.score > 0 ? join.impressions.probability(entry) / run.score : 1.0 / run.examples;
                        counted.expected()[part] += share * forecast;
                        counted.clicks()[part] += join.impressions.isClicked(entry) ? 1 : 0;
                    });
        }
        return counted;
    }

    void write(StateSink out) {
        baseline.write(out);
        curve.write(out);
        past.write(out);
        out.putLongs(new long[] {decidedEnd, acceptedEnd, leftAt, healthyAt, alarmDisorder, alarmEnd, partsAt});
        out.putDoubles(new double[] {formerRate, shortfall});
        out.putBoolean(dropping);
        out.putBoolean(parts != null);
        if (parts != null) {
            Stream.of(parts.clicks(), parts.expected()).forEach(out::putDoubles);
        }
    }

    void read(StateReader in) throws IOException {
        baseline.read(in);
        curve.read(in);
        past.read(in);
        decidedEnd = in.getTotal();
        acceptedEnd = in.getTotal();
        leftAt = in.getTotal();
        healthyAt = in.getTotal();
        alarmDisorder = in.getLong();
        alarmEnd = in.getLong();
        partsAt = in.getLong();
        formerRate = in.getSum();
        shortfall = in.getSum();
        dropping = in.getBoolean();
        parts = in.getBoolean() ? new Parts() : null;
        if (parts != null) {
            in.getSums(parts.clicks());
            in.getSums(parts.expected());
        }
    }
}
