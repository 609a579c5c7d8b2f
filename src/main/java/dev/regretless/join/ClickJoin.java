package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBlock;
import dev.regretless.join.Impressions.Fact;
import dev.regretless.join.Runs.Run;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.LongStream;

/**
 * Joins clicks to impressions by id. A fault in a feed may delay learning or leave a gap in it, but must not bias it in
 * silence.
 *
 * <p>Impressions leave in the order in which they came, and a clicked one waits as long as any other, since learning
 * clicks sooner would put the rate too high. {@link Runs} is the clock. The oldest impression is due once the
 * {@link Watermark} says that its window has been delivered, and {@link ClickGuard} then has it learned, held or
 * dropped. {@link PendingRows} fetches its features, and {@link StagedLabels} allows for the clicks that come later
 * still.
 */
public final class ClickJoin {

    private static final long MAX_REVIEW_MILLIS = 100;
    private static final int REVIEWS_A_WINDOW = 100;
    private static final long NO_RELEASE = -1;

    private final JoinState join;
    private final Impressions impressions;
    private final ClickMatcher matcher;
    private final Example due = new Example();

    /**
     * The model's clock plus the watermark at the last review, so that either brings on the next. The clock is scaled,
     * so that a status follows a live feed at once, while a backlog is reviewed only so many times a window.
     */
    private long reviewedAt;
    /** The entry at which the release that is under way must stop. It outlasts a failure to read the log. */
    private long releaseEnd = NO_RELEASE;

    private boolean backlog;
    /** Whether the guard held the oldest impression when it was last asked. It is asked again at the next review. */
    private boolean holding;

    private long held;

    /** Takes each impression that is ready to be learned. */
    public interface Sink {
        /**
         * Takes one impression.
         *
         * @param impression has its time, its label, and the weight that it has if it was clicked
         * @param otherWeight the weight that it has if it was not
         * @param score the probability that the model gave it on arrival. What its sender served may be for another
         *     position, or from another model.
         * @param key is the same for this impression in every history of the model, and no other row has it
         */
        void accept(Example impression, double otherWeight, double score, long key, boolean scoreOnly);
    }

    public ClickJoin(JoinSettings settings) {
        this.join = new JoinState(settings);
        this.impressions = join.impressions;
        this.matcher = new ClickMatcher(join);
    }

    /** Takes the settings, and how far the sources have been read. It must be told both again after {@link #read}. */
    public void configure(JoinSettings changed, SourceMarks marks) {
        long old = join.settings.window();
        if (changed.window() != old) {
            join.guard.curve().reset();
        }
        if (!changed.stages().isSameAs(join.settings.stages())) {
            join.lateClicks.carryOver(join.lateClicks, join.settings.stages(), changed.stages());
            join.staged.reset();
        }
        // A longer window can only catch more clicks, so the healthy past stays. Under a shorter one it does not hold.
        if (changed.window() < old) {
            join.guard.accept(impressions.end());
        }
        if (marks.incompleteBefore() > join.watermark.sources().incompleteBefore()) {
            dropBefore(marks.incompleteBefore());
        }
        join.settings = changed;
        join.watermark.configure(changed, marks);
    }

    private void dropBefore(long time) {
        boolean dropped = false;
        for (long entry = join.head; entry < impressions.end(); entry++) {
            if (impressions.get(entry, Fact.TIME) < time && !impressions.has(entry, Fact.DROPPED)) {
                impressions.set(entry, Fact.DROPPED, 1);
                dropped = true;
            }
        }
        // A model that has just been read is told of its old gaps again, which must change nothing.
        if (dropped) {
            join.runs.recount();
        }
    }

    /**
     * Says that the present click rate is real, so that what is held is learned. A silence that goes on shows again.
     */
    public void accept() {
        join.counts.vouchFor(impressions.end());
        join.guard.accept(impressions.end());
        join.labels.accept();
        join.earlyClicks.accept();
        join.watermark.forgetLags();

        holding = false;
    }

    /** Prepares for a block of impressions or clicks, whose ids are about to be looked up. */
    public void expect(ExampleBlock rows) {
        for (int r = 0; r < rows.size(); r++) {
            impressions.ids().prefetch(rows.get(r).id());
        }
    }

    /** Returns false for a repeat. An impression that has a label keeps it, and is no evidence for the guard. */
    public boolean addImpression(Example impression, Arrival arrival, ArrivalDecision decision) {
        return matcher.addImpression(impression, arrival, decision);
    }

    /** Returns false for a repeat. */
    public boolean addClick(Example click, Arrival arrival) {
        return matcher.addClick(click, arrival);
    }

    /** Watches the click rate of examples that came with their labels. A non-click weighs {@code otherWeight}. */
    public void observeLabels(Example row, double otherWeight, double probability, long wallTime) {
        join.labels.add(row, otherWeight, probability, wallTime);
    }

    /**
     * Gives the sink the impressions that are ready, {@code quota} at most.
     *
     * @throws UncheckedIOException if the log cannot be read. The same call may then be made again, and ends in the
     *     state that an undisturbed one would have.
     */
    public void advance(long now, long quota, RowLog log, Sink sink) {
        long window = join.settings.window();
        join.watermark.passTime(now, join.runs.streamTime(), join.runs.clock());
        long between = window / REVIEWS_A_WINDOW;
        long moment = now * Math.max(1, between / MAX_REVIEW_MILLIS) + join.watermark.position();
        boolean reviews = Math.abs(moment - reviewedAt) >= between;
        releaseEnd = releaseEnd == NO_RELEASE ? join.head + quota : releaseEnd;
        holding &= !reviews;
        while (!holding && join.head < Math.min(releaseEnd, impressions.end()) && isOldestDue()) {
            holding = !join.guard.decide();
            if (!holding) {
                releaseOldest(log, sink);
            }
        }
        backlog = join.head == releaseEnd;
        releaseEnd = NO_RELEASE;
        forgetOldIds();
        held = Math.min(held, impressions.end() - join.head);
        if (reviews && !backlog) {
            reviewedAt = moment;
            held = impressions.firstArrivedAfter(join.head, now - window) - join.head;
            join.earlyClicks.passTime(now, join.settings);
            join.sample.removeBefore(join.lateClicks.firstEntry());
            join.guard.review();
        }
    }

    private boolean isOldestDue() {
        long time = join.timeOf(join.head);
        long arrival = impressions.arrival(join.head);
        return join.watermark.isDelivered(time, arrival) || join.watermark.isPastDeadline(time, arrival);
    }

    private void releaseOldest(RowLog log, Sink sink) {
        long entry = join.head;
        boolean sampled = impressions.isClicked(entry)
                || join.settings.samples(impressions.ids().key(entry));
        try {
            join.rows.take(entry, log, sampled ? due : null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Run run = join.runs.get(0);
        if (join.guard.isDropping() || join.watermark.isUnread(join.timeOf(entry), impressions.arrival(entry))) {
            impressions.set(entry, Fact.DROPPED, 1);
        }
        if (!impressions.isLeftOut(entry)) {
            countDelay(entry, run);
            if (sampled) {
                handOver(entry);
                join.staged.release(entry, due, run, sink);
            } else {
                join.counts.downsampled++;
            }
        } else if (!impressions.has(entry, Fact.UNDONE)) {
            join.counts.dropped++;
            join.counts.droppedClicks += impressions.isClicked(entry) ? 1 : 0;
        }
        if (++join.head == run.end) {
            join.guard.finish(run);
            join.runs.removeOldest();
            if (join.guard.isDropping()) {
                join.lateClicks.completeStages(run.clock, join.settings.stages(), false);
            }
            join.staged.advance(run, sink);
        }
    }

    private void countDelay(long entry, Run run) {
        int stage = impressions.clickStage(entry);
        join.lateClicks.addReleased(
                entry, run.clock, join.firstLateStage(entry), impressions.isClicked(entry), join.settings.stages());
        if (stage == FollowedRows.IN_WINDOW) {
            join.guard.curve().add((int) impressions.get(entry, Fact.CLICK) - Impressions.IN_TIME);
        } else if (stage != FollowedRows.NO_CLICK) {
            join.lateClicks.addLate(entry, stage, 1);
        }
    }

    /** Only the bin of a click's delay is kept, so the children get a time that may be a little early. */
    private void handOver(long entry) {
        if (impressions.isClicked(entry)) {
            int bin = (int) impressions.get(entry, Fact.CLICK) - Impressions.IN_TIME;
            join.clicked.add(due, impressions.get(entry, Fact.TIME) + ClickCurve.startOf(bin, join.settings.window()));
        }
    }

    private void forgetOldIds() {
        KeyRing ids = impressions.ids();
        long keptFrom = Math.min(
                join.head - join.settings.remembered(), join.runs.size() > 0 ? join.runs.get(0).first : join.head);
        for (long oldest = ids.first(); oldest < keptFrom; oldest++) {
            if (!impressions.has(oldest, Fact.CLICK) && !impressions.isLeftOut(oldest)) {
                join.sample.offer(ids.key(oldest), oldest);
            }
            ids.removeFirst();
        }
    }

    public JoinStatus status() {
        return new JoinReport(join, held).status(backlog);
    }

    /** The clicked impressions that wait for the model's children. Any thread may ask. */
    public ClickedRows clicked() {
        return join.clicked;
    }

    /** Goes on with the clicked impressions of the join that this one replaces, and those that it was still holding. */
    public void keepClickedOf(ClickJoin replaced) {
        replaced.join.clicked.addFrom(
                join.clicked, id -> replaced.impressions.ids().find(id) >= replaced.join.head);
        join.clicked = replaced.join.clicked;
    }

    /**
     * Takes what another join knows of the delays, if that has measured longer ones. It must not be used afterwards.
     */
    public void takeDelaysOf(ClickJoin other) {
        if (other.join.measuredDelay() > join.measuredDelay()) {
            join.lateClicks.carryOver(other.join.lateClicks, other.join.settings.stages(), join.settings.stages());
            if (other.join.settings.stages().isSameAs(join.settings.stages())) {
                join.staged.takeDelaysOf(other.join.staged);
            }
        }
    }

    /** How many impressions it has ever taken. Each has its number in that order. */
    public long numbered() {
        return impressions.end();
    }

    /** The clicks that have counted for an impression, that is learned or pending. */
    public long joinedClicks() {
        return join.counts.joined - join.counts.droppedClicks;
    }

    /** The impressions that those clicks were for. */
    public long shown() {
        return impressions.end() - join.counts.dropped - join.counts.undone;
    }

    /** Counts as dropped those of another join's pending impressions that this one has never had. */
    public void countLostFrom(ClickJoin other) {
        join.counts.replaced += LongStream.range(other.join.head, other.impressions.end())
                .filter(entry -> impressions.ids().find(other.impressions.ids().key(entry)) < 0)
                .count();
    }

    /** For the pending impressions from an entry on, takes the other's word on which are undone or only scored. */
    public void takeDecisionsOf(ClickJoin other, long from) {
        for (long entry = Math.max(from, join.head); entry < impressions.end(); entry++) {
            long theirs = other.impressions.ids().find(impressions.ids().key(entry));
            if (theirs >= 0) {
                impressions.set(entry, Fact.UNDONE, other.impressions.get(theirs, Fact.UNDONE));
                impressions.set(entry, Fact.SCORE_ONLY, other.impressions.get(theirs, Fact.SCORE_ONLY));
            }
        }
        join.runs.recount();
    }

    /** The position from which the log holds rows of pending impressions, or {@link Long#MAX_VALUE} if none. */
    public long logFrom() {
        return join.rows.logFrom(join.head);
    }

    /** For a state that has come from another log: pending impressions that did not bring their rows are dropped. */
    public void leaveLog() {
        if (logFrom() < Long.MAX_VALUE) {
            join.rows.abandonLog(join.head);
            join.runs.recount();
        }
    }

    public void write(StateSink out) {
        join.write(out);
        LongStream.of(reviewedAt, releaseEnd, backlog ? 1 : 0, holding ? 1 : 0, held)
                .forEach(out::putTime);
    }

    public void read(StateReader in) throws IOException {
        join.read(in);
        reviewedAt = in.getLong();
        releaseEnd = in.getLong();
        backlog = in.getBoolean();
        holding = in.getBoolean();
        held = in.getTotal();
    }

    /** Writes the sections that say where the rows are. They end a snapshot, and no checksum covers them. */
    public void writeRows(StateSink out) {
        join.rows.write(out);
    }

    public void readRows(StateReader in) throws IOException {
        join.rows.read(in, join.head);
    }

    /** Returns what fills this join, which must be new, with contents that are not in its own stored form. */
    public JoinLoader loader() {
        return new JoinLoader(join);
    }
}
