package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.stream.LongStream;

/** Counts the clicks that found their impression, and notices when none comes. */
final class ClickFlow {
    /** This many expected clicks without one mean that clicks have stopped. */
    private static final double STOPPED_CLICKS = 50;

    /** Healthy traffic goes without a click for this many expected ones once in a thousand clicks. */
    private static final double SILENT_CLICKS = 7;

    /** Before any click, the rate is taken to be one in twenty. */
    private static final double PRIOR_CLICKS = 0.5;

    private static final double PRIOR_IMPRESSIONS = 10;

    private static final double RECENT_CLICKS = 200;
    private static final double MIN_RECENT_CLICKS = 50;
    private static final double MAX_MISSED_SHARE = 0.1;

    /** Beyond this share of late clicks, no correction is attempted. */
    private static final double MAX_LATE_SHARE = 0.9;

    /** With this many joined clicks there is a healthy past, and {@link ClickGuard} takes over. */
    private static final int FIRST_CLICKS = 30;

    /** Until then, more than this many of either for each joined click mean that the feeds do not fit together. */
    private static final int MAX_UNJOINED_CLICKS = 50;

    private static final int MAX_UNCLICKED_IMPRESSIONS = 20_000;

    private final Delays delays = new Delays();
    private long joined;
    private long late;
    private double estimatedLate;
    private long futureTimes;
    private long lastClickAt;
    private long impressionsSinceClick;

    /** The entry after the newest impression that has had a click. */
    private long clickedEnd;

    /** Fading counts of clicks: all, those that were late, and those that were late by their delivery alone. */
    private double recent;

    private double recentLate;
    private double recentMissed;

    void addImpression() {
        impressionsSinceClick++;
    }

    /** Notes a sign of life from the click feed. */
    void addClick(long entry, long now) {
        clickedEnd = Math.max(clickedEnd, entry + 1);
        lastClickAt = now;
        impressionsSinceClick = 0;
    }

    /** Counts a click. A late one that was found in a sample stands for {@code weight}. */
    void count(boolean inWindow, long delay, double weight) {
        joined += inWindow ? 1 : 0;
        late += inWindow ? 0 : 1;
        estimatedLate += inWindow ? 0 : weight;
        delays.add(delay);
    }

    /**
     * Notes a recent click. It was {@code missed} if it happened in its window and came after its impression had left.
     */
    void observe(boolean counts, boolean missed) {
        double kept = 1 - 1 / RECENT_CLICKS;
        recent = recent * kept + 1;
        recentLate = recentLate * kept + (counts ? 0 : 1);
        recentMissed = recentMissed * kept + (missed ? 1 : 0);
    }

    /** Whether enough clicks have been missed to put the probabilities too low. */
    boolean areBeingMissed() {
        return recent >= MIN_RECENT_CLICKS && recentMissed > MAX_MISSED_SHARE * recent;
    }

    /** Whether hardly any click counts, as happens when the two feeds' clocks disagree. */
    boolean areMostlyLate() {
        return recent >= MIN_RECENT_CLICKS && recentLate > MAX_LATE_SHARE * recent;
    }

    void forgetRecent() {
        recent = 0;
        recentLate = 0;
        recentMissed = 0;
    }

    void countFutureTime() {
        futureTimes++;
    }

    /** Notes that an impression that was loaded has had its click. */
    void adoptClick(long entry, long arrival) {
        clickedEnd = entry + 1;
        lastClickAt = arrival;
    }

    /** Goes on from counts that were loaded. */
    void adopt(JoinLoader.Counts counts) {
        joined = counts.joined();
        late = counts.late();
        estimatedLate = (double) late;
        delays.addAll(counts.delays());
        double rate = counts.recentExamples() > 0 ? counts.recentClicks() / counts.recentExamples() : 0;
        impressionsSinceClick = rate > 0 ? (long) Math.ceil(counts.missingClicks() / rate) : 0;
    }

    /** The clicks expected since the last one, if they mean that clicks have stopped, or else 0. */
    double missingClicks(double rate) {
        double expected = rate * (double) impressionsSinceClick;
        return expected >= STOPPED_CLICKS ? expected : 0;
    }

    /** Whether hardly a click has ever joined, for so many impressions whose window has passed and orphan clicks. */
    boolean areJoinsShort(long pastWindow, long orphans) {
        return joined < FIRST_CLICKS
                && pastWindow > 0
                && (late + orphans >= MAX_UNJOINED_CLICKS * (joined + 1)
                        || pastWindow >= MAX_UNCLICKED_IMPRESSIONS * (joined + 1));
    }

    /** Whether the impressions after the newest clicked one, up to that entry, should have had a click. */
    boolean isSilent(double rate, long impressionsEnd) {
        return rate * (double) (impressionsEnd - clickedEnd) >= SILENT_CLICKS;
    }

    /** A rough click rate, for when nothing has been learned yet. */
    double guessRate() {
        return ((double) joined + PRIOR_CLICKS) / ((double) clickedEnd + PRIOR_IMPRESSIONS);
    }

    long newestClicked() {
        return clickedEnd - 1;
    }

    long lastClickAt() {
        return lastClickAt;
    }

    long joined() {
        return joined;
    }

    long late() {
        return late;
    }

    double estimatedLate() {
        return estimatedLate;
    }

    long futureTimes() {
        return futureTimes;
    }

    long[] delays() {
        return delays.counts();
    }

    void write(StateSink out) {
        LongStream.of(joined, late, impressionsSinceClick, clickedEnd).forEach(out::putLong);
        out.putDoubles(new double[] {estimatedLate, recent, recentLate, recentMissed});
        out.putTime(futureTimes);
        out.putTime(lastClickAt);
        delays.write(out);
    }

    void read(StateReader in) throws IOException {
        joined = in.getTotal();
        late = in.getTotal();
        impressionsSinceClick = in.getTotal();
        clickedEnd = in.getTotal();
        estimatedLate = in.getSum();
        recent = in.getSum();
        recentLate = in.getSum();
        recentMissed = in.getSum();
        futureTimes = in.getTotal();
        lastClickAt = in.getLong();
        delays.read(in);
    }
}
