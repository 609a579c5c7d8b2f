package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.stream.LongStream;

/**
 * Joins clicks to impressions by id. A fault in a feed may delay learning or leave a gap in it, but must not bias it.
 *
 * <p>Impressions leave in the order in which they came, and a clicked one waits as long as any other, since learning
 * clicks sooner would put the rate too high. The oldest is due once {@link ClickWatermark} says that its window has
 * been delivered. {@link ClickGuard} then has it learned, held or dropped. {@link PendingRows} fetches its features,
 * and {@link LateClicks} gives the weights that make up for the clicks that are always late.
 */
public final class ClickJoin {
    /** How many impressions are remembered by id after they have left. */
    private static final int REMEMBERED = 1_000_000;

    private static final long MAX_REVIEW_MILLIS = 100;
    private static final int REVIEWS_A_WINDOW = 100;

    private static final double ADVISED_SHARE = 0.99;
    private static final long NO_REVIEW = -1;

    private final JoinState state;
    private final Impressions impressions;
    private final ClickMatcher matcher;
    private final ImpressionRelease release;
    private long reviewedAt;

    /** The sources' limit on event time at the last review. */
    private long reviewedLimit = SourceMarks.NONE.limit();

    /** The entry at which the review that is under way must stop. It outlasts a failure to read the log. */
    private long reviewEnd = NO_REVIEW;

    private boolean backlog;

    /** As of the last review. */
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
        this.state = new JoinState(settings);
        this.impressions = state.impressions;
        this.matcher = new ClickMatcher(state);
        this.release = new ImpressionRelease(state);
    }

    public void configure(JoinSettings changed) {
        if (changed.window() != state.settings.window()) {
            state.guard.changeWindow(changed.window() < state.settings.window());
            state.lateClicks.changeWindow(state.settings.window(), changed.window());
        }
        state.settings = changed;
    }

    /** Takes how far the sources have been read. It is not stored, so it must be told again after {@link #read}. */
    public void setSourceMarks(SourceMarks marks) {
        if (marks.incompleteBefore() > state.watermark.sources().incompleteBefore()) {
            LongStream.range(state.head, impressions.end())
                    .filter(entry -> impressions.time(entry) < marks.incompleteBefore())
                    .forEach(entry -> impressions.mark(entry, Impressions.DROPPED));
            state.guard.recount();
        }
        state.watermark.setSourceMarks(marks);
    }

    /** Says that the present click rate is real, so that learning goes on. */
    public void accept(long now) {
        state.guard.accept();
        state.labels.accept();
        state.earlyClicks.accept();
        state.watermark.forgetLags();
        state.flow.addClick(impressions.end() - 1, now);
        state.flow.forgetRecent();
    }

    /** Returns false for a repeat. */
    public boolean addImpression(Example impression, Arrival arrival, ArrivalDecision handling) {
        return matcher.addImpression(impression, arrival, handling);
    }

    /** Returns false for a repeat. */
    public boolean addClick(Example click, Arrival arrival) {
        return matcher.addClick(click, arrival);
    }

    /** Watches the click rate of examples that came with their labels. A non-click weighs {@code otherWeight}. */
    public void observeLabels(Example row, double otherWeight, double probability, long wallTime) {
        state.labels.add(row, otherWeight, probability, wallTime);
    }

    /**
     * Gives the sink the impressions that are ready, about {@code quota} at most.
     *
     * @throws UncheckedIOException if the log cannot be read. The same call may then be made again, and ends in the
     *     state that an undisturbed one would have.
     */
    public void advance(long now, long quota, RowLog log, Sink sink) {
        if (reviewEnd == NO_REVIEW) {
            long pause = state.settings.window() / REVIEWS_A_WINDOW;
            long limit = state.watermark.sources().limit();
            if (!backlog
                    && now - reviewedAt < Math.min(MAX_REVIEW_MILLIS, pause)
                    && Math.abs(limit - reviewedLimit) < pause) {
                return;
            }
            reviewedAt = now;
            reviewedLimit = limit;
            state.watermark.passTime(now, state.settings);
            state.earlyClicks.passTime(now, state.settings);
            reviewEnd = state.head + quota;
        }
        ImpressionAges ages = state.ages(now);
        while (state.head < Math.min(reviewEnd, impressions.end()) && release.releaseOldest(ages, log, sink)) {
            state.head++;
        }
        backlog = state.head == reviewEnd;
        reviewEnd = NO_REVIEW;
        forgetOldIds();
        held = impressions.firstArrivedAfter(state.head, now - state.settings.window()) - state.head;
        if (!backlog) {
            state.guard.review(ages);
        }
    }

    private void forgetOldIds() {
        for (long oldest = impressions.first(); state.head - oldest > REMEMBERED; oldest++) {
            if (!impressions.is(oldest, Impressions.HAS_CLICK | Impressions.UNDONE | Impressions.DROPPED)) {
                state.sample.offer(impressions.id(oldest), oldest);
            }
            impressions.removeFirst();
        }
        state.sample.removeBefore(state.lateClicks.firstEntry());
    }

    public JoinStatus status() {
        double missingClicks = state.flow.missingClicks(state.rate());
        return new JoinStatus(
                impressions.end() - state.head,
                state.earlyClicks.waiting(),
                state.flow.joined(),
                state.flow.late(),
                state.earlyClicks.orphans(),
                state.dropped,
                missingClicks,
                state.flow.delays(),
                impressions.bytes()
                        + state.rows.bytes()
                        + state.earlyClicks.bytes()
                        + state.sample.bytes()
                        + state.lateClicks.bytes(),
                state.flow.estimatedLate(),
                backlog,
                feedStatus(missingClicks > 0));
    }

    private boolean isBehind() {
        // When traffic falls, the last clicks without times are all from slow users, and that is no lag.
        boolean evident = state.watermark.hasTimes() || state.flow.isSilent(state.rate(), impressions.end());
        return (held > 0 && evident && state.watermark.isBehind(state.settings.window()))
                || (state.head < impressions.end() && state.flow.areMostlyLate())
                || state.flow.areBeingMissed();
    }

    private FeedStatus feedStatus(boolean stopped) {
        var faults = new ArrayList<FeedFault>();
        for (FeedFault fault : FeedFault.values()) {
            boolean holds = switch (fault) {
                case CLICKS_STOPPED -> stopped;
                case CLICKS_SHORT -> state.guard.shortfall() > 0;
                case CLICKS_BEHIND -> isBehind();
                case IMPRESSIONS_BEHIND -> state.earlyClicks.alarm();
                case JOINS_SHORT -> state.flow.areJoinsShort(state.head + held, state.earlyClicks.orphans());
                case LABELS_SHORT -> state.labels.alarm();
            };
            if (holds) {
                faults.add(fault);
            }
        }
        double correction = state.lateClicks.correction(0);
        long longer = state.lateClicks.windowFor(ADVISED_SHARE, state.settings.window());
        long advised =
                longer > 0 ? longer : state.guard.curve().ageFor(ADVISED_SHARE * correction, state.settings.window());
        return new FeedStatus(
                faults,
                held,
                state.watermark.lag(),
                state.guard.shortfall(),
                correction,
                advised,
                state.flow.futureTimes());
    }

    /** How many impressions it has ever taken. Each has its number in that order. */
    public long numbered() {
        return impressions.end();
    }

    /** The position from which the log holds rows of pending impressions, or {@link Long#MAX_VALUE} if none. */
    public long logFrom() {
        return state.rows.logFrom(state.head);
    }

    /** For a state that has come from another log: pending impressions that did not bring their rows are dropped. */
    public void leaveLog() {
        state.rows.abandonLog(state.head);
    }

    public void write(StateSink out) {
        state.write(out);
        LongStream.of(reviewedAt, reviewedLimit, reviewEnd, backlog ? 1 : 0, held)
                .forEach(out::putTime);
    }

    public void read(StateReader in) throws IOException {
        state.read(in);
        reviewedAt = in.getLong();
        reviewedLimit = in.getLong();
        reviewEnd = in.getLong();
        backlog = in.getBoolean();
        held = in.getTotal();
    }

    /** Writes the sections that say where the rows are. They end a snapshot, and no checksum covers them. */
    public void writeRows(StateSink out) {
        state.rows.write(out);
    }

    /** Returns what fills this join, which must be new, with contents that are not in its own stored form. */
    public JoinLoader loader() {
        return new JoinLoader(state);
    }

    public void readRows(StateReader in) throws IOException {
        state.rows.read(in, state.head);
    }
}
