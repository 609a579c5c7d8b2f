package dev.regretless.join;

import dev.regretless.feature.Example;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Lets the oldest pending impression go when its time has come: to be learned with its weights, or dropped. */
final class ImpressionRelease {
    private static final double MAX_WEIGHTING_PROBABILITY = 0.9;

    /** Far more impressions than the pods that share a topic can be out of step by. */
    private static final int OVERTAKEN_BY = 20_000;

    private final JoinState state;
    private final Impressions impressions;
    private final Example due = new Example();

    ImpressionRelease(JoinState state) {
        this.state = state;
        this.impressions = state.impressions;
    }

    /** Learns or drops the oldest pending impression, or returns false if it has to wait. */
    boolean releaseOldest(ImpressionAges ages, RowLog log, ClickJoin.Sink sink) {
        long arrival = impressions.arrival(state.head);
        boolean misdated = isMisdated();
        boolean delivered = misdated || isDelivered(ages);
        if ((!delivered && ages.waited(arrival) < state.settings.deadline())
                || (state.head >= state.guard.decided().end() && !decide(ages))) {
            return false;
        }
        try {
            state.rows.take(state.head, log, due);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The guard cannot judge a feed that has never been healthy, or whose lag is longer than the longest wait.
        boolean lost = !delivered
                && (state.flow.missingClicks(state.rate()) > 0
                        || areJoinsShort(ages.now())
                        || ages.heardUntil() - arrival < state.settings.window()
                        || (state.watermark.steadyLag() > Math.max(state.settings.maxWait(), state.settings.window())
                                && isSilent()));
        if (impressions.is(state.head, Impressions.UNDONE)) {
            return true;
        } else if (lost || misdated || state.guard.isDropping() || impressions.is(state.head, Impressions.DROPPED)) {
            impressions.mark(state.head, Impressions.DROPPED);
            state.dropped++;
        } else {
            learn(ages, sink);
        }
        return true;
    }

    private boolean areJoinsShort(long now) {
        long pastWindow = impressions.firstArrivedAfter(state.head, now - state.settings.window());
        return state.flow.areJoinsShort(pastWindow, state.earlyClicks.orphans());
    }

    private boolean decide(ImpressionAges ages) {
        if (state.guard.droppingFor() >= state.settings.acceptAfter() && !isSilent()) {
            state.guard.accept();
        }
        boolean decided = state.guard.decide(ages);
        if (decided && state.guard.isDropping()) {
            state.lateClicks.completeBins(ages, false);
        }
        return decided;
    }

    /** Whether the clicks of the oldest pending impression's window should all have arrived. */
    private boolean isDelivered(ImpressionAges ages) {
        // Clicks that find no impression move the watermark too, as when the ids have changed in one feed.
        if (impressions.is(state.head, Impressions.TIMED)
                && state.watermark.eventAge(state.head, impressions.time(state.head)) >= state.settings.window()
                && !isSilentUpTo(state.head)) {
            return true;
        }
        // Time moves on by itself, except through a silence in which clicks were expected.
        long heardUntil = Math.min(
                ages.heardUntil(),
                isSilent() && isWorthWaiting(ages.now()) ? state.flow.lastClickAt() : Long.MAX_VALUE);
        return heardUntil - impressions.arrival(state.head) >= state.settings.window() + state.watermark.safeLag();
    }

    /**
     * In a source's backlog only event time passes, so an impression whose time is far ahead would hold up all others.
     */
    private boolean isMisdated() {
        long later = state.head + OVERTAKEN_BY;
        return later < impressions.end()
                && state.watermark.eventAge(later, impressions.time(later)) >= state.settings.window()
                && state.watermark.sources().clicksUntil() < impressions.time(state.head);
    }

    /** Without times, a short silence is waited out only while newer impressions may still break it. */
    private boolean isWorthWaiting(long now) {
        return impressions.is(state.head, Impressions.TIMED)
                || now - impressions.arrival(impressions.end() - 1) < state.settings.window()
                || state.flow.missingClicks(state.rate()) > 0;
    }

    private boolean isSilent() {
        return isSilentUpTo(impressions.end());
    }

    private boolean isSilentUpTo(long entry) {
        double rate = state.rate();
        // A sender that gives times is promised labels that do not depend on delivery, from its first impression on.
        return state.flow.isSilent(
                rate == 0 && impressions.is(state.head, Impressions.TIMED) ? state.flow.guessRate() : rate, entry);
    }

    /**
     * With a true rate p and a correction c, a share p / c of impressions is seen clicked. Those weigh c, and the
     * others (1 − p) / (1 − p / c), which is the chance that no click is still to come (Yasui et al. 2020).
     */
    private void learn(ImpressionAges ages, ClickJoin.Sink sink) {
        int firstLateBin = ages.firstLateBin(impressions.arrival(state.head));
        boolean clicked = impressions.is(state.head, Impressions.CLICKED);
        state.lateClicks.addLearned(state.head, state.guard.decided(), firstLateBin, clicked, ages);
        if (!clicked && impressions.is(state.head, Impressions.HAS_CLICK)) {
            state.lateClicks.addLate(state.head, impressions.bin(state.head), 1);
        }
        double c = state.lateClicks.correction(firstLateBin);
        state.guard.addLearned(state.head, c / state.lateClicks.correction(0));
        double otherWeight = due.weight();
        if (c > 1) {
            double score = impressions.warmProbability(state.head);
            double p = Math.min(MAX_WEIGHTING_PROBABILITY, Double.isNaN(score) ? c * state.rate() : score);
            otherWeight *= (1 - p) / (1 - p / c);
        }
        due.setWeight(c * due.weight());
        due.setLabel(clicked);
        due.setTime(impressions.time(state.head));
        if (Double.isNaN(due.served())) {
            due.setServed(impressions.probability(state.head));
        }
        // Labelled examples have their versions as keys, and those are positive.
        sink.accept(
                due,
                otherWeight,
                impressions.probability(state.head),
                -1 - state.head,
                impressions.is(state.head, Impressions.SCORE_ONLY));
    }
}
