package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.join.Impressions.Fact;

/** Takes impressions and clicks as they arrive, matches them by id, and decides whether a click counts. */
final class ClickMatcher {

    /** A time that is no further ahead than this is not counted as a sign of a wrong clock. */
    private static final long CLOCK_TOLERANCE_MILLIS = 60_000;
    /** Two clocks are taken to agree if they are within the window divided by this. */
    private static final int SKEWS_A_WINDOW = 4;
    /** Without times, a repeat that comes later than this many windows is not taken for a retry. */
    private static final int RETRY_WINDOWS = 3;

    private static final long UNKNOWN = Long.MIN_VALUE;

    private final JoinState join;
    private final Impressions impressions;

    ClickMatcher(JoinState join) {
        this.join = join;
        this.impressions = join.impressions;
    }

    boolean addImpression(Example row, Arrival arrival, ArrivalDecision decision) {
        long window = join.settings.window();
        int part = Parts.of(row, join.settings.segments());
        long first = impressions.ids().find(row.id());
        if (first >= 0) {
            countRepeat(first, row, part, arrival);
            return false;
        }
        long entry = impressions.add(row, arrival, decision);
        boolean familiar = !row.labelled() && countValues(row);
        boolean inGap =
                impressions.get(entry, Fact.TIME) < join.watermark.sources().incompleteBefore()
                        || (!row.labelled() && join.earlyClicks.mayHaveLost(row.time()));
        impressions.set(entry, Fact.PART, part);
        impressions.set(entry, Fact.FAMILIAR, familiar ? 1 : 0);
        impressions.set(entry, Fact.DROPPED, inGap ? 1 : 0);
        join.rows.add(row, arrival.position(), join.head);
        if (join.runs.add(entry, decision.warm(), arrival.wallTime(), window)) {
            join.watermark.reset();
        }
        join.counts.reused.add(false);
        join.counts.undone += decision.undone() ? 1 : 0;
        join.counts.impressionsSinceClick += decision.undone() ? 0 : 1;
        checkClock(row, arrival);
        if (row.labelled()) {
            // It has brought its label, so there is no silence to wait through.
            join.counts.addClicked(entry);
            impressions.set(entry, Fact.CLICK, row.click() ? Impressions.IN_TIME + ClickCurve.NO_BIN : 0);
        }
        long early = join.earlyClicks.take(row.id());
        if (early >= 0) {
            match(entry, join.earlyClicks.time(early), join.earlyClicks.arrival(early), arrival.wallTime(), true);
        }
        return true;
    }

    /** Counts a row as part of the traffic, and returns whether it is familiar. */
    private boolean countValues(Example row) {
        return join.newValues.add(
                row.features(), join.guard.baseline().renewals(), join.runs.clock(), join.settings.window());
    }

    /**
     * A retry is like the first impression with its id. Any other's click must not be taken for a late one of the
     * first.
     */
    private void countRepeat(long first, Example row, int part, Arrival arrival) {
        long apart = row.time() == Example.NO_TIME
                ? (arrival.elapsed() - impressions.arrival(first)) / RETRY_WINDOWS
                : Math.abs(row.time() - impressions.get(first, Fact.TIME));
        // An impression from an earlier release has no part.
        boolean differs = impressions.has(first, Fact.PART) && part != impressions.get(first, Fact.PART);
        boolean reused = differs || apart > join.settings.window();
        join.counts.repeats++;
        join.counts.reused.add(reused);
        if (!reused) {
            return;
        }
        countValues(row);
        if (first < join.head) {
            impressions.set(first, Fact.DROPPED, 1);
        }
        if (join.counts.reused.isHigh()) {
            // Clicks may have come before the impressions that show them to be for no old one.
            join.lateClicks.forgetCohorts();
            join.staged.followed().clear();
        }
    }

    boolean addClick(Example click, Arrival arrival) {
        long entry = impressions.ids().find(click.id());
        FollowedRows.Row followed = entry < 0 ? join.staged.followed().find(click.id()) : null;
        boolean repeated = join.earlyClicks.contains(click.id())
                || (entry >= 0 && impressions.has(entry, Fact.CLICK))
                || (followed != null && followed.clickStage != FollowedRows.NO_CLICK);
        IdSample.Match sampled = entry < 0 && !repeated ? join.sample.click(click.id()) : null;
        if (repeated || (sampled != null && sampled.weight() == 0)) {
            join.counts.repeatedClicks++;
            return false;
        }
        join.values.add(click);
        checkClock(click, arrival);
        long time = click.time();
        if (time != Example.NO_TIME) {
            join.clickClock.observe(Math.min(time, arrival.wallTime()), join.settings.window());
        }
        if (entry >= 0) {
            join.earlyClicks.addMatched();
            match(entry, time, arrival.elapsed(), arrival.wallTime(), false);
        } else if (sampled != null) {
            long age = join.lateClicks.ageOf(sampled.entry(), join.runs.clock()) - join.settings.window() / 2;
            join.counts.count(false, age, sampled.weight());
            join.lateClicks.addLate(sampled.entry(), stageOf(age), sampled.weight());
            join.staged.addClick(click.id(), 0);
        } else if (followed != null) {
            // The sample of ids stands for this click in the estimates.
            join.counts.count(false, join.runs.clock() - followed.clock, 0);
            join.staged.addClick(click.id(), 0);
        } else {
            join.earlyClicks.add(click.id(), time, arrival, join.settings);
        }
        return true;
    }

    private void checkClock(Example row, Arrival arrival) {
        join.counts.futureTimes += row.time() > arrival.wallTime() + CLOCK_TOLERANCE_MILLIS ? 1 : 0;
    }

    /**
     * How long after its impression a click happened, or {@link #UNKNOWN} if the times do not tell. Where they put it
     * outside the window, a time that disagrees with its stream gives way to the stream's.
     */
    private long delayOf(long entry, long clickTime, long wallTime) {
        long window = join.settings.window();
        long skew = window / SKEWS_A_WINDOW;
        long shown = impressions.get(entry, Fact.TIME);
        long clicked = clickTime;
        if (clicked == Example.NO_TIME || !impressions.has(entry, Fact.TIMED)) {
            return UNKNOWN;
        }
        long shownInStream = entry < join.head ? shown : join.runs.of(entry).from;
        // The clicks' stream is a witness only once the feeds are known to fit. Until then all clicks may be late.
        long shownAmongClicks = entry < join.head || join.counts.joined < JoinState.FIRST_CLICKS
                ? shownInStream
                : Math.max(shownInStream, join.runs.of(entry).clicksFrom);
        boolean slow = shown < shownAmongClicks - skew
                && join.counts.isSlowClock(stageOf(shownAmongClicks - shown), clicked > shown + window);
        long reached = Math.max(join.runs.streamTime(), join.clickClock.now());
        if (entry >= join.head && (clicked < shown - skew || (clicked > shown + window && shown <= reached + window))) {
            // First a click that is ahead of its stream, then an impression that is off its own, then a click that is
            // behind.
            clicked = clicked > reached + 2 * window ? reached : Math.min(clicked, wallTime);
            boolean ahead = clicked < shown - skew && shownInStream > 0;
            shown = ahead ? shownInStream : slow ? shownAmongClicks : shown;
            clicked = clicked < shown - skew ? join.clickClock.now() : clicked;
            clicked = clicked < shown - skew ? join.runs.streamTime() : clicked;
        }
        return clicked < shown - skew ? UNKNOWN : Math.max(0, clicked - shown);
    }

    /** A click counts if it happened within the window. If that is not known, it counts until its impression leaves. */
    private void match(long entry, long clickTime, long clickArrival, long wallTime, boolean early) {
        long window = join.settings.window();
        long waited = clickArrival - impressions.arrival(entry);
        long delay = delayOf(entry, clickTime, wallTime);
        boolean timed = delay != UNKNOWN;
        boolean pending = entry >= join.head;
        boolean counts = pending && delay <= window;
        boolean usable = !impressions.isLeftOut(entry);
        if (timed && delay <= window) {
            long shown = impressions.get(entry, Fact.TIME);
            long due = Math.max(clickTime, (pending ? join.timeOf(entry) : shown) + delay);
            join.watermark.addTime(shown + delay, early ? Long.MAX_VALUE : due);
        }
        join.watermark.addLag(timed ? Math.max(0, waited - delay) : waited, timed);
        long age = timed ? delay : waited - join.watermark.steadyLag();
        boolean expired = !counts && age > join.settings.stages().horizon();
        int lateFact = expired ? Impressions.EXPIRED : Impressions.LATE + stageOf(age);
        impressions.set(entry, Fact.CLICK, counts ? Impressions.IN_TIME + ClickCurve.binOf(age, window) : lateFact);
        if (expired) {
            join.counts.expired++;
            return;
        }
        join.counts.impressionsSinceClick = 0;
        if (!impressions.has(entry, Fact.UNDONE)) {
            join.counts.count(counts, timed ? delay : waited, 1);
        }
        if (counts) {
            join.counts.addClicked(entry);
            join.runs.of(entry).clicks += impressions.isEvidence(entry) ? 1 : 0;
            join.guard.observeDisorder(
                    timed ? 0 : impressions.arrival(join.counts.clickedEnd() - 1) - impressions.arrival(entry));
        }
        // A click that only its delivery made late says nothing about the impressions that now wait for that feed.
        // Conversions are often delivered late as a matter of course, and the stages then allow for that too.
        boolean slowUser = join.settings.conversions() || (timed ? delay > window : 2 * age > window);
        if (usable) {
            join.counts.missed.add(!counts && timed && !slowUser);
            join.counts.tooLate.add(!counts && !join.settings.conversions());
            join.counts.premature.add(!timed && 2 * waited < -window && !join.watermark.areClicksFirst());
        }
        if (usable && !pending && slowUser) {
            // A sender's clock may be wrong, or have stepped meanwhile. The join's does not.
            int stage = stageOf(Math.min(age, join.lateClicks.ageOf(entry, join.runs.clock())));
            join.lateClicks.addLate(entry, stage, 1);
            // Without times, a delay includes that of the feed, for which the stages have waited too.
            join.staged.addClick(impressions.ids().key(entry), timed ? stage : 0);
        }
    }

    private int stageOf(long age) {
        return join.settings.stages().of(age);
    }
}
