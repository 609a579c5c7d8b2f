package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The parts of a {@link ClickJoin}, and the questions that take several of them to answer. */
final class JoinState {

    /** This many expected clicks without one mean that clicks have stopped. */
    private static final double STOPPED_CLICKS = 50;
    /** Healthy traffic goes without a click for this many expected ones once in a thousand clicks. */
    private static final double SILENT_CLICKS = 7;
    /** With this many joined clicks, the feeds are known to fit together. */
    static final int FIRST_CLICKS = 30;

    final Impressions impressions = new Impressions();
    final PendingRows rows = new PendingRows(impressions);
    final StreamClock clickClock = new StreamClock();
    final Runs runs = new Runs(impressions, clickClock);
    final NewValues newValues = new NewValues();
    final ClickGuard guard = new ClickGuard(this);
    final EarlyClicks earlyClicks = new EarlyClicks();
    final LabelGuard labels = new LabelGuard();
    final JoinCounts counts = new JoinCounts();
    final IdSample sample = new IdSample();
    final LateClicks lateClicks = new LateClicks();
    final StagedLabels staged = new StagedLabels(this);
    final ClickValues values = new ClickValues();
    final Watermark watermark;

    /** A restore keeps the live model's, since children have been given rows by their numbers. */
    volatile ClickedRows clicked = new ClickedRows();

    JoinSettings settings;
    /** The oldest pending impression. */
    long head;

    JoinState(JoinSettings settings) {
        this.settings = settings;
        this.watermark = new Watermark(settings);
    }

    /** The recent click rate of impressions, or failing that of labelled examples, or 0. */
    double rate() {
        if (guard.baseline().isReady()) {
            return guard.baseline().rate();
        }
        return counts.joined >= FIRST_CLICKS
                ? counts.guessRate()
                : labels.baseline().rate();
    }

    /**
     * A rough click rate, for while there is no healthy past. Nothing is expected of conversions until some have come
     * within the window, since all may be later.
     */
    double guessRate() {
        return settings.conversions() && counts.joined < FIRST_CLICKS ? 0 : counts.guessRate();
    }

    /** The clicks expected since the last one, if they mean that clicks have stopped, or else 0. */
    double missingClicks() {
        double expected = rate() * (double) counts.impressionsSinceClick;
        return expected >= STOPPED_CLICKS ? expected : 0;
    }

    /** Whether the impressions after the newest clicked one should have had a click. */
    boolean isSilent() {
        return (rate() > 0 ? rate() : guessRate()) * (double) (impressions.end() - counts.clickedEnd())
                >= SILENT_CLICKS;
    }

    /** The longest delay whose share of the clicks has been measured. */
    long measuredDelay() {
        return settings.window() + settings.stages().start(lateClicks.measured());
    }

    long timeOf(long entry) {
        return runs.timeOf(entry, settings.window());
    }

    long ageOf(long entry) {
        return watermark.age(timeOf(entry), impressions.arrival(entry));
    }

    boolean isPastDeadline(long entry) {
        return watermark.isPastDeadline(timeOf(entry), impressions.arrival(entry));
    }

    /** The first stage of late clicks that an impression has not collected by being held. */
    int firstLateStage(long entry) {
        return settings.stages().after(watermark.overtime(impressions.arrival(entry)));
    }

    void write(StateSink out) {
        out.putLong(head);
        impressions.write(out);
        earlyClicks.write(out);
        labels.write(out);
        counts.write(out);
        sample.write(out);
        values.write(out);
        out.putTimed(timed -> {
            runs.write(timed);
            clickClock.write(timed);
            newValues.write(timed);
            guard.write(timed);
            watermark.write(timed);
            lateClicks.write(timed);
            earlyClicks.writeLoss(timed);
            staged.write(timed);
            clicked.write(timed);
        });
    }

    void read(StateReader in) throws IOException {
        head = in.getTotal();
        impressions.read(in);
        earlyClicks.read(in);
        labels.read(in);
        counts.read(in);
        sample.read(in);
        values.read(in);
        runs.read(in, head);
        clickClock.read(in);
        newValues.read(in);
        guard.read(in);
        watermark.read(in);
        lateClicks.read(in);
        earlyClicks.readLoss(in);
        staged.read(in);
        clicked.read(in);
        long firstNeeded = runs.size() > 0 ? runs.get(0).first : head;
        StateReader.require(
                impressions.ids().first() <= firstNeeded && counts.clickedEnd() <= impressions.end(),
                "its pending impressions do not add up");
    }
}
