package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.ExampleBlock;
import dev.regretless.feature.Feed;
import dev.regretless.join.Arrival;
import dev.regretless.join.ArrivalDecision;
import dev.regretless.join.ClickJoin;
import dev.regretless.join.JoinSettings;
import dev.regretless.predict.ModelSettings;
import dev.regretless.source.ParentPosition;
import dev.regretless.source.SourceStep;
import dev.regretless.source.Sources;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Brings a model's rows to its learners: it drops repeats, keeps the time, and joins clicks. For the model's writer.
 */
final class Feeds {
    /** One event learns at most this many impressions, and twice its own rows, so that a backlog holds up no write. */
    private static final int QUOTA = 256;

    private static final int TICK_QUOTA = 20_000;

    private final Learners learners;
    private final Progress progress;

    /** Some rows of the record that is being applied. */
    private final ExampleBlock arrived = new ExampleBlock(LabelledBlock.ROWS);

    /** The impressions that have been read from the log again, and are about to be learned. */
    private final ExampleBlock logged = new ExampleBlock(LabelledBlock.ROWS);

    private final LabelledBlock block = new LabelledBlock();
    private final LeftOut leftOut = new LeftOut();
    private Deduplicator deduplicator = new Deduplicator();
    private ModelClock clock = new ModelClock();
    private ClickJoin join;
    private JoinSettings joinSettings;
    private Sources sources = new Sources();
    private ParentPosition parent = ParentPosition.START;

    /** The settings that the sources were last given. */
    private @Nullable ModelSettings configured;

    Feeds(Learners learners, Progress progress) {
        this.learners = learners;
        this.progress = progress;
        this.joinSettings = JoinSettings.of(learners.settings());
        this.join = new ClickJoin(joinSettings);
        configure();
    }

    Deduplicator deduplicator() {
        return deduplicator;
    }

    ModelClock clock() {
        return clock;
    }

    ClickJoin join() {
        return join;
    }

    Sources sources() {
        return sources;
    }

    ParentPosition parent() {
        return parent;
    }

    void readParent(StateReader in) throws IOException {
        parent = ParentPosition.read(in);
    }

    /** What has passed between a parent and its children has happened, whatever state replaces either's. */
    void keepFamilyOf(Feeds replaced) {
        parent = replaced.parent;
        join.keepClickedOf(replaced.join);
    }

    LeftOut leftOut() {
        return leftOut;
    }

    /** Follows a change of the model's settings, or of its sources. */
    @SuppressWarnings("ReferenceEquality") // Settings that have not changed stay the same object.
    void configure() {
        if (configured != learners.settings()) {
            configured = learners.settings();
            joinSettings = JoinSettings.of(configured);
            sources.configure(configured);
        }
        join.configure(joinSettings, sources.marks());
        learners.challengers().shares().noteImpressions(join.numbered());
    }

    /** Learns the impressions that are due by the time of an event. */
    void passTime(TimedEvent timed, Delivery delivery) {
        learnDue(
                timed.event() instanceof Event.Rows rows
                        ? QUOTA + 2L * rows.batch().count()
                        : TICK_QUOTA,
                delivery);
    }

    private void learnDue(long quota, Delivery delivery) {
        try {
            join.advance(clock.elapsed(), quota, delivery.log(), (impression, otherWeight, own, key, cameFrozen) -> {
                learners.meters().regret().markDelayed();
                Example due = logged.blank().set(impression);
                logged.add();
                // Nobody knows the label when an impression is sent, so negativeSampleRate cannot apply.
                block.add(due, otherWeight, own, key, progress.scoresOnly() || cameFrozen);
                if (logged.isFull()) {
                    learnLogged(delivery);
                }
            });
        } catch (UncheckedIOException unreadLog) {
            // The impressions in the block have left the join, and will not come again when the event does.
            learnLogged(delivery);
            throw unreadLog;
        }
        learnLogged(delivery);
    }

    private void learnLogged(Delivery delivery) {
        learnBlock(delivery);
        logged.clear();
    }

    private void learnBlock(Delivery delivery) {
        learners.learn(block, delivery.pause());
        for (LabelledBlock.Row it : block) {
            if (it.isExample()) {
                join.observeLabels(it.example, it.otherWeight, it.judged.probability(), clock.mark());
            }
            delivery.observer().scored(it.example, it.otherWeight, it.judged, it.key);
        }
        block.clear();
    }

    Receipt apply(Event.Rows rows, long time, Delivery delivery) {
        long before = progress.version;
        var arrival = new Arrival(clock.elapsed(), time, delivery.position());
        SourceStep step = rows.step();
        if (step instanceof SourceStep.FromParent handed) {
            parent = parent.after(handed, rows.batch().count());
            step = null;
        } else if (step != null) {
            sources.find(step);
        }
        boolean fresh = deduplicator.isNew(rows, arrival);
        if (fresh && rows.feed() == Feed.EXAMPLES) {
            learnExamples(rows.batch(), rows.idempotencyKey(), time, delivery);
        } else if (fresh) {
            join(rows, step != null, arrival, delivery);
        }
        if (step != null) {
            sources.take(step, rows.batch().count(), arrival, joinSettings);
        }
        if (!progress.scoresOnly()) {
            learners.movePrior(join.joinedClicks(), join.shown());
        }
        int accepted = (int) (progress.version - before);
        return new Receipt(accepted, rows.batch().count() - accepted, progress.version);
    }

    /**
     * Learns what is due by the time of a source's impression, so that a backlog is scored as it would have been live.
     * The log may fail meanwhile, and the record then comes again. Returns false for a row that was applied before
     * that.
     */
    private boolean reach(Example row, int number, Delivery delivery) {
        if (number > sources.reachedRow()) {
            sources.reach(number, Math.max(0, row.time()));
            join.configure(joinSettings, sources.marks());
            learnDue(QUOTA, delivery);
        }
        return number == sources.reachedRow();
    }

    private void learnExamples(ExampleBatch batch, long key, long time, Delivery delivery) {
        for (ExampleBatch.Cursor cursor = batch.cursor(); cursor.next(arrived); ) {
            learnExamples(arrived, key, time, delivery);
        }
    }

    /** Takes a block of examples, which it leaves as they are. */
    void learnExamples(ExampleBlock examples, long key, long time, Delivery delivery) {
        for (int r = 0; r < examples.size(); r++) {
            Example example = examples.get(r);
            if (!example.labelled() || !deduplicator.isNew(example.id())) {
                learnBlock(delivery);
                delivery.observer().passedOver(example);
            } else if (LeftOut.isIn(delivery.undone(), ++progress.version, time, key)) {
                leftOut.add(delivery.undone(), progress.version, time, key);
            } else {
                delivery.observer().arrived(example);
                double otherWeight = example.weight() / learners.settings().negativeSampleRate();
                if (block.add(example, otherWeight, example.served(), progress.version, progress.scoresOnly())) {
                    learnBlock(delivery);
                }
            }
        }
        learnBlock(delivery);
    }

    private void join(Event.Rows rows, boolean fromSource, Arrival arrival, Delivery delivery) {
        int number = 0;
        for (ExampleBatch.Cursor cursor = rows.batch().cursor(); cursor.next(arrived); ) {
            join.expect(arrived);
            for (int r = 0; r < arrived.size(); r++) {
                Example row = arrived.get(r);
                if (rows.feed() == Feed.CLICKS) {
                    progress.version += addClick(row, arrival) ? 1 : 0;
                } else if (!fromSource || reach(row, ++number, delivery)) {
                    addImpression(row, arrival, delivery);
                }
                delivery.pause().run();
            }
        }
    }

    /** A child's impressions come a window late, so a conversion's place among them says nothing of its delay. */
    private boolean addClick(Example row, Arrival arrival) {
        if (joinSettings.conversions() && row.time() == Example.NO_TIME) {
            row.setTime(arrival.wallTime());
        }
        return join.addClick(row, arrival);
    }

    /** An impression is scored now. By the time it is learned, the model has seen a window of labels more. */
    private void addImpression(Example row, Arrival arrival, Delivery delivery) {
        boolean undone = LeftOut.isIn(delivery.undone(), progress.version + 1, arrival.wallTime(), 0);
        long given = row.time();
        long time = given == Example.NO_TIME ? arrival.wallTime() : given;
        row.setTime(time);
        double logit = undone ? Double.NaN : learners.score(row);
        row.setTime(given);
        var decision = new ArrivalDecision(
                undone, progress.scoresOnly(), logit, learners.predictor().isWarm());
        if (!join.addImpression(row, arrival, decision)) {
            return;
        }
        progress.version++;
        if (undone) {
            leftOut.add(delivery.undone(), progress.version, arrival.wallTime(), 0);
        } else {
            row.setTime(time);
            noteShowing(row);
            learners.profile(row.features(), progress.version);
            delivery.observer().arrived(row);
        }
    }

    /** See {@link Model#show}. */
    double show(Example impression) {
        double logit = learners.score(impression);
        noteShowing(impression);
        return logit;
    }

    private void noteShowing(Example impression) {
        learners.reach(impression, progress.scoresOnly());
        if (!progress.scoresOnly()) {
            learners.show(impression);
        }
    }

    /** Always counts as a change, since it also begins a new healthy past. */
    boolean accept() {
        join.accept();
        sources.accept();
        return true;
    }

    /** See {@link Model#leaveLog}. A record that was partly applied will not come again, and its messages will. */
    void leaveLog() {
        join.leaveLog();
        sources.reach(0, 0);
        configure();
    }

    /** For a rollback, which takes back what was learned and not what was received. */
    void keep(Feeds live) {
        // The snapshot's pending impressions lack the clicks that came after it, and would be learned wrongly.
        join = live.join;
        clock = live.clock;
        sources = live.sources;
        // A late retry must not bring back what was rolled back.
        deduplicator = live.deduplicator;
        learners.keepFeedOf(live.learners);
        if (!learners.hashing().equals(live.learners.hashing())) {
            deduplicator.forgetFingerprints();
        }
        configure();
    }

    /** Remembers the ids and idempotency keys that the other does, and no others. */
    void takeIdsOf(Feeds other) {
        deduplicator = other.deduplicator;
    }
}
