package dev.regretless.model;

import static dev.regretless.state.FormatLevel.V1;
import static dev.regretless.state.FormatLevel.V2;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.join.ClickJoin;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.RegretMeter;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateDigest;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One model's whole state, which passes each event to the part that it concerns. One thread at a time may change, write
 * or digest it. Any thread may call {@link #status}, {@link #predictor} and {@link #auc} at any time.
 */
public final class Model {
    private final Learners learners;
    private final Deduplicator deduplicator = new Deduplicator();
    private final Example row = new Example();
    private ModelClock clock = new ModelClock();
    private ClickJoin join = new ClickJoin();
    private boolean frozen;
    private long version;
    private long leftOut;
    private volatile ModelStatus status;

    public Model(ModelSettings settings) {
        this.learners = new Learners(settings);
        publish();
    }

    /** Trades memory, up to the cap, for speed while the table grows. What is learned stays the same. */
    public void growFast() {
        learners.servingTable().growFast();
    }

    public ModelStatus status() {
        return status;
    }

    public Predictor predictor() {
        return learners.predictor();
    }

    /** The level at which the model is stored. */
    public FormatLevel level() {
        return predictor().settings().level();
    }

    /** Counts the logits that were not a number, whether in a prediction or in learning. */
    public UndefinedLogits undefinedLogits() {
        return learners.undefinedLogits();
    }

    /**
     * Has the count go on in an object that outlives this state. Call it before the model is shared between threads.
     */
    public void countUndefinedLogitsIn(UndefinedLogits counter) {
        learners.countUndefinedLogitsIn(counter);
    }

    public @Nullable Double auc() {
        return learners.meters().auc().value();
    }

    /**
     * Applies any event but a restore.
     *
     * @param undone examples and impressions in these ranges keep their ids and versions, and are not learned
     * @param pause is run after each row
     * @throws Refusal if the event does not fit the state, in which case only time has passed
     */
    public Receipt apply(TimedEvent timed, List<EventRange> undone, Runnable pause) {
        try {
            passTime(timed.time(), pause);
            return EventKinds.of(timed.event()).apply(this, timed.event(), new Delivery(timed.time(), undone, pause));
        } finally {
            publish();
        }
    }

    /**
     * Takes one row outside any log, as an example event would, and returns the probability that it was given. A row
     * with no label is only scored. {@link #status} catches up at the next {@link #publish}.
     */
    public double take(Example example) {
        if (example.labelled() && deduplicator.isNew(example.id())) {
            return learn(example, example.weight() / learners.settings().negativeSampleRate(), ++version, frozen);
        }
        return Logistic.sigmoid(predictor().logit(example.features()));
    }

    private void passTime(long time, Runnable pause) {
        clock.observe(time);
        join.advance(clock.elapsed(), learners.settings().clickWindowMillis(), (impression, itsVersion, cameFrozen) -> {
            learners.meters().regret().markDelayed();
            // Nobody knows the label when an impression is sent, so the sampling of non-clicks cannot apply.
            learn(impression, impression.weight(), itsVersion, frozen || cameFrozen);
            pause.run();
        });
    }

    Receipt applyRows(Event.Rows rows, Delivery delivery) {
        long before = version;
        long time = delivery.time();
        List<EventRange> undone = delivery.undone();
        ExampleBatch.Cursor cursor = rows.batch().cursor();
        for (boolean fresh = deduplicator.isNew(rows, time); fresh && cursor.next(row); ) {
            boolean skip = rows.feed() != Event.Feed.CLICKS && isIn(undone, version + 1, time);
            boolean accepted = switch (rows.feed()) {
                case EXAMPLES -> deduplicator.isNew(row.id());
                case IMPRESSIONS -> join.addImpression(row, clock.elapsed(), version + 1, skip, frozen);
                case CLICKS -> join.addClick(row.id(), clock.elapsed());
            };
            version += accepted ? 1 : 0;
            leftOut += accepted && skip && !isIn(undone.subList(0, undone.size() - 1), version, time) ? 1 : 0;
            if (accepted && !skip && rows.feed() == Event.Feed.EXAMPLES) {
                learn(row, row.weight() / learners.settings().negativeSampleRate(), version, frozen);
            }
            delivery.pause().run();
        }
        int accepted = (int) (version - before);
        return new Receipt(accepted, rows.batch().count() - accepted, version);
    }

    private static boolean isIn(List<EventRange> ranges, long version, long time) {
        return !ranges.isEmpty() && ranges.stream().anyMatch(range -> range.contains(version, time));
    }

    private double learn(Example example, double otherWeight, long itsVersion, boolean scoreOnly) {
        join.observe(example.click(), example.click() ? example.weight() : otherWeight);
        return learners.learn(example, otherWeight, itsVersion, scoreOnly);
    }

    Learners learners() {
        return learners;
    }

    /** Gives an operator's action a version of its own, if it changed anything. */
    Receipt countAction(boolean changed) {
        version += changed ? 1 : 0;
        return new Receipt(changed ? 1 : 0, 0, version);
    }

    /** Returns whether that changed anything. */
    boolean freeze(boolean freezes) {
        boolean changed = freezes != frozen;
        frozen = freezes;
        return changed;
    }

    /** Moves the model to a level, unless it is there or higher. Its learners keep their revisions and their state. */
    public void raiseFormat(FormatLevel level) {
        if (!level().includes(level)) {
            learners.raiseFormat(level);
            publish();
        }
    }

    /** Makes this stored state the one that follows {@code replaced}. Neither the version nor the level goes down. */
    public void takeOverFrom(Model replaced, Event.Cause cause) {
        raiseFormat(replaced.level());
        if (cause == Event.Cause.ROLLBACK) {
            // The clicks that the old pending impressions have had since are gone, so those would be learned wrongly.
            join = replaced.join;
            clock = replaced.clock;
            frozen = replaced.frozen;
            learners.use(learners.settings().withFeedOf(replaced.learners.settings()));
        }
        version = Math.max(version, replaced.version + 1);
        publish();
    }

    /** How many events the last of the undone ranges alone has kept out since this object was made. */
    public long leftOut() {
        return leftOut;
    }

    /** No event so far has a later time. */
    public long latestTime() {
        return clock.latest();
    }

    public RecentLosses recentLosses() {
        return learners.meters().recent();
    }

    public RegretMeter.Problem regretProblem() {
        return learners.meters().regret().problem(learners.settings().regretRadius(), version);
    }

    /** A checksum of what predictions depend on. Raising the level does not change it. */
    public String checksum() {
        return StateDigest.of(level(), learners::writeServing);
    }

    /** A checksum of all that replicas must share. */
    public String stateChecksum() {
        return StateDigest.of(level(), this::write);
    }

    /** The sections that follow the settings in a snapshot, in their stored order. */
    private List<Section.Binding> sections() {
        Meters meters = learners.meters();
        return List.of(
                Section.of("progress", V1).bind(this::writeProgress, this::readProgress),
                Section.of("clock", V1).bind(clock::write, clock::read),
                Section.of("learner", V1).bind(learners::writeServing, learners::readServing),
                Section.of("tally", V1).bind(meters.tally()::write, meters.tally()::read),
                Section.of("auc", V1).bind(meters.auc()::write, meters.auc()::read),
                Section.of("recent-losses", V1).bind(meters.recent()::write, meters.recent()::read),
                Section.of("regret", V1).bind(meters.regret()::write, meters.regret()::read),
                Section.of("challengers", V1, V2).bind(learners.challengers()::write, learners::readChallengers),
                Section.of("ids", V1).bind(deduplicator::write, deduplicator::read),
                Section.of("join", V1).bind(join::write, join::read));
    }

    /** Writes the model to a sink of its own {@link #level}. */
    public void write(StateSink out) {
        learners.settings().write(out);
        sections().forEach(section -> section.write(out));
    }

    /** Reads a stored model. {@code admit} sees its settings, and may refuse, before anything large is allocated. */
    public static Model read(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        ModelSettings settings = ModelSettings.read(in);
        admit.accept(settings);
        var model = new Model(settings);
        try {
            for (Section.Binding section : model.sections()) {
                section.read(in);
            }
        } catch (IndexOutOfBoundsException | InvalidInputException | Refusal e) {
            throw new BadStateException("its content does not add up: " + e.getMessage());
        }
        model.publish();
        return model;
    }

    private void writeProgress(StateSink out) {
        out.putLong(version);
        out.putBoolean(frozen);
    }

    private void readProgress(StateReader in) throws IOException {
        version = in.getLong();
        StateReader.require(version >= 0 && version < Long.MAX_VALUE / 8, "its version is out of range");
        frozen = in.getBoolean();
    }

    /** Brings {@link #status} up to date, and returns it. Every event does so by itself. */
    public ModelStatus publish() {
        FeatureTable table = learners.servingTable();
        status = new ModelStatus(
                version,
                clock.mark(),
                learners.settings(),
                frozen,
                learners.meters().tally().copy(),
                join.status(),
                learners.challengers().status(),
                table.size(),
                table.evictions(),
                learners.tableBytes(),
                deduplicator.bytes());
        return status;
    }
}
