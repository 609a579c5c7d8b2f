package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.join.Impressions.Fact;
import dev.regretless.join.Runs.Run;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Joins clicks to impressions by id. A fault in a feed may delay learning or leave a gap in it, but must not bias it in
 * silence.
 *
 * <p>Impressions leave in the order in which they came, and a clicked one waits as long as any other, since learning
 * clicks sooner would put the rate too high. {@link Runs} is the clock. The oldest impression is due once the
 * {@link Watermark} says that its window has been delivered, and {@link ClickGuard} then has it learned, held or
 * dropped. {@link PendingRows} fetches its features, and {@link LateClicks} makes up for the clicks that are always
 * late.
 */
public final class ClickJoin {

    private static final long MAX_REVIEW_MILLIS = 100;
    private static final int REVIEWS_A_WINDOW = 100;
    private static final double ADVISED_SHARE = 0.99;
    private static final double MAX_WEIGHTING_PROBABILITY = 0.9;
    /**
     * Before the feeds are known to fit, there may be this many unjoined clicks or impressions for each joined click.
     */
    private static final int MAX_UNJOINED_CLICKS = 50;

    private static final int MAX_UNCLICKED = 20_000;
    private static final int MAX_BEFORE_ANY_CLICK = 500;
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
            join.lateClicks.changeWindow(old, changed.window());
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
                learn(entry, run, sink);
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
                join.lateClicks.completeBins(run.clock, join.settings.window(), false);
            }
        }
    }

    private void countDelay(long entry, Run run) {
        int click = (int) impressions.get(entry, Fact.CLICK);
        join.lateClicks.addLearned(
                entry, run.clock, join.firstLateBin(entry), impressions.isClicked(entry), join.settings.window());
        if (click >= Impressions.LATE) {
            join.lateClicks.addLate(entry, click - Impressions.LATE, 1);
        } else if (click > 0) {
            join.guard.curve().add(click - Impressions.IN_TIME);
        }
    }

    /**
     * With a true rate p and a correction c, a share p / c of impressions is seen clicked. Those weigh c, and the
     * others (1 − p) / (1 − p / c), which is the chance that no click is still to come (Yasui et al. 2020). Each of the
     * others also stands for those that the sample leaves out (McMahan et al. 2013).
     */
    private void learn(long entry, Run run, Sink sink) {
        double score = impressions.probability(entry);
        double c = join.lateClicks.correction(join.firstLateBin(entry));
        double p = Math.min(MAX_WEIGHTING_PROBABILITY, Double.isNaN(run.score + score) ? c * join.rate() : score);
        double otherWeight = due.weight() * ((1 - p) / (1 - p / c)) / join.settings.downsample();
        due.setWeight(c * due.weight());
        due.setTime(impressions.get(entry, Fact.TIME));
        due.setServed(Double.isNaN(due.served()) ? score : due.served());
        if (!due.labelled()) {
            due.setLabel(impressions.isClicked(entry));
        }
        // Labelled examples have their versions as keys, and those are positive.
        sink.accept(due, otherWeight, score, -1 - entry, impressions.has(entry, Fact.SCORE_ONLY));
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
        JoinCounts counts = join.counts;
        double correction = join.lateClicks.correction(0);
        long longer = join.lateClicks.windowFor(ADVISED_SHARE, join.settings.window());
        return new JoinStatus(
                impressions.end() - join.head,
                join.earlyClicks.waiting(),
                counts.joined,
                counts.late,
                join.earlyClicks.orphans(),
                counts.dropped + counts.replaced,
                counts.repeats,
                counts.downsampled,
                join.missingClicks(),
                counts.delays.clone(),
                impressions.ids().bytes()
                        + join.runs.bytes()
                        + join.rows.bytes()
                        + join.earlyClicks.bytes()
                        + join.sample.bytes()
                        + join.lateClicks.bytes(),
                counts.estimatedLate,
                backlog,
                join.guard.parts(),
                new FeedStatus(
                        Stream.of(FeedFault.values()).filter(this::shows).toList(),
                        held,
                        join.watermark.lag(),
                        join.guard.shortfall(),
                        correction,
                        longer > 0
                                ? longer
                                : join.guard.curve().ageFor(ADVISED_SHARE * correction, join.settings.window()),
                        counts.futureTimes));
    }

    private boolean shows(FeedFault fault) {
        JoinCounts counts = join.counts;
        boolean fit = counts.joined >= JoinState.FIRST_CLICKS;
        long pastWindow = join.head + held - counts.vouchedEnd;
        return switch (fault) {
            case CLICKS_STOPPED -> join.missingClicks() > 0;
            case CLICKS_SHORT -> fit && join.guard.shortfall() > 0;
            // When traffic falls, the last clicks without times are all from slow users, and that is no lag.
            case CLICKS_BEHIND ->
                counts.missed.isHigh()
                        || (counts.tooLate.isHigh() && join.head < impressions.end())
                        || (held > 0 && join.watermark.isBehind() && (join.watermark.hasTimes() || join.isSilent()));
            case IMPRESSIONS_BEHIND -> join.earlyClicks.alarm() || counts.premature.isHigh();
            case JOINS_SHORT ->
                !fit
                        && (join.guard.shortfall() > 0
                                || (pastWindow > 0
                                        && counts.late + join.earlyClicks.orphans()
                                                >= MAX_UNJOINED_CLICKS * (counts.joined + 1))
                                || pastWindow >= Math.max(MAX_BEFORE_ANY_CLICK, MAX_UNCLICKED * counts.joined));
            case IDS_REPEATED -> counts.reused.isHigh();
            case LABELS_SHORT -> join.labels.alarm();
        };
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
