package dev.regretless.join;

import dev.regretless.feature.Example;

/** Takes impressions and clicks as they arrive, matches them by id, and decides whether a click counts. */
final class ClickMatcher {
    /** A time that is no further ahead than this is not counted as a sign of a wrong clock. */
    private static final long CLOCK_TOLERANCE_MILLIS = 60_000;

    private final JoinState state;
    private final Impressions impressions;

    ClickMatcher(JoinState state) {
        this.state = state;
        this.impressions = state.impressions;
    }

    boolean addImpression(Example impression, Arrival arrival, ArrivalDecision handling) {
        if (impressions.find(impression.id()) >= 0) {
            return false;
        }
        long entry = impressions.add(impression, arrival, handling);
        state.rows.add(impression, arrival.position(), state.head);
        checkClock(impression, arrival);
        if (impressions.time(entry) < state.watermark.sources().incompleteBefore()) {
            impressions.mark(entry, Impressions.DROPPED);
        }
        if (!handling.undone()) {
            state.flow.addImpression();
        }
        long early = state.earlyClicks.take(impression.id());
        if (early >= 0) {
            join(entry, state.earlyClicks.time(early), state.earlyClicks.arrival(early), arrival, true);
        }
        return true;
    }

    boolean addClick(Example click, Arrival arrival) {
        long entry = impressions.find(click.id());
        if (state.earlyClicks.contains(click.id()) || (entry >= 0 && impressions.is(entry, Impressions.HAS_CLICK))) {
            return false;
        }
        IdSample.Match sampled = entry < 0 ? state.sample.click(click.id()) : null;
        if (sampled != null && sampled.weight() == 0) {
            return false;
        }
        checkClock(click, arrival);
        if (entry >= 0) {
            state.earlyClicks.addMatched();
            join(entry, click.time(), arrival.elapsed(), arrival, false);
        } else if (sampled != null) {
            long age = state.lateClicks.ageOf(sampled.entry(), state.ages(arrival.elapsed()));
            state.flow.count(false, age, sampled.weight());
            state.lateClicks.addLate(sampled.entry(), lateBin(age), sampled.weight());
        } else {
            state.earlyClicks.add(click.id(), click.time(), arrival.elapsed());
            if (click.time() != Example.NO_TIME) {
                state.watermark.addToBlock(Math.min(click.time(), arrival.wallTime()), impressions.end());
            }
        }
        return true;
    }

    private void checkClock(Example row, Arrival arrival) {
        if (row.time() > arrival.wallTime() + CLOCK_TOLERANCE_MILLIS) {
            state.flow.countFutureTime();
        }
    }

    private void join(long entry, long clickTime, long clickArrival, Arrival now, boolean early) {
        boolean timed = clickTime != Example.NO_TIME;
        long arrivalDelay = clickArrival - impressions.arrival(entry);
        long delay = timed ? clickTime - impressions.time(entry) : arrivalDelay;
        if (clickTime > now.wallTime() || !impressions.is(entry, Impressions.TIMED)) {
            // One of the two times is not to be trusted against the other, and the model's own clock is.
            delay = Math.min(delay, arrivalDelay);
        }
        long lag = timed ? arrivalDelay - Math.max(0, delay) : arrivalDelay;
        state.watermark.observeLag(lag, timed);
        if (timed) {
            long joinedTime =
                    Math.min(Math.min(clickTime, now.wallTime()), impressions.time(entry) + state.settings.window());
            if (early) {
                state.watermark.advance(joinedTime, impressions.end());
            } else {
                long time = Math.max(clickTime, impressions.time(entry));
                state.watermark.observeJoined(joinedTime, time, lag, impressions.end(), state.settings);
            }
        }
        state.flow.addClick(entry, now.elapsed());
        if (!timed && entry >= state.head) {
            state.guard.observeDisorder(impressions.arrival(state.flow.newestClicked()) - impressions.arrival(entry));
        }
        label(entry, timed, delay, timed ? delay : arrivalDelay - state.watermark.steadyLag());
    }

    /** {@code age} is the delay without the feed's lag, as far as they can be told apart. */
    private void label(long entry, boolean timed, long delay, long age) {
        boolean counts = entry >= state.head && (!timed || delay <= state.settings.window());
        impressions.markClick(entry, counts, counts ? ClickCurve.binOf(age, state.settings.window()) : lateBin(age));
        if (impressions.is(entry, Impressions.UNDONE)) {
            return;
        }
        state.flow.count(counts, delay, 1);
        if (impressions.is(entry, Impressions.DROPPED)) {
            return;
        }
        if (counts) {
            state.guard.addClick(entry);
        }
        // A click that only its delivery made late says nothing about the impressions that now wait for that feed.
        boolean slowUser = timed ? delay > state.settings.window() : 2 * age > state.settings.window();
        state.flow.observe(counts, !counts && timed && !slowUser);
        if (entry < state.head && slowUser) {
            state.lateClicks.addLate(entry, lateBin(age), 1);
        }
    }

    private int lateBin(long age) {
        return LateClicks.binOf(age - state.settings.window(), state.settings.window());
    }
}
