package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBlock;
import dev.regretless.feature.FieldNames;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.join.Arrival;
import dev.regretless.join.ClickJoin;
import dev.regretless.join.ClickedRows;
import dev.regretless.join.RowLog;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.ScoreHistogram;
import dev.regretless.measure.field.FieldProfile;
import dev.regretless.measure.regret.RegretMeter;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.Section;
import dev.regretless.state.StateDigest;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One model's whole state, which passes each event to the part that it concerns. One thread at a time may change, write
 * or digest it. Any thread may call {@link #status}, {@link #predictor} and {@link #scores} at any time.
 */
public final class Model {
    private final Learners learners;
    private final Progress progress = new Progress();
    private final Feeds feeds;
    private FieldNames fieldNames = FieldNames.NONE;

    private volatile ModelStatus status;
    private volatile ServingState serving;

    public Model(ModelSettings settings) {
        this.learners = new Learners(settings);
        this.feeds = new Feeds(learners, progress);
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

    /** A prediction with it reflects at least the version that it names. */
    public ServingState servingState() {
        return serving;
    }

    /** Counts the logits that were not a number, whether in a prediction or in learning. */
    public UndefinedLogits undefinedLogits() {
        return learners.undefinedLogits();
    }

    /**
     * Makes the model use a counter that outlives it. Call it before the model is shared between threads.
     */
    public void countUndefinedLogitsIn(UndefinedLogits counter) {
        learners.countUndefinedLogitsIn(counter);
        publish();
    }

    public ScoreHistogram scores() {
        return learners.meters().scores();
    }

    /**
     * Applies any event but a restore.
     * @throws UncheckedIOException if the log cannot be read, in which case the event must be applied again
     * @throws Refusal if the event does not fit the state, in which case only time has passed
     */
    public Receipt apply(TimedEvent timed, Delivery delivery) {
        try {
            progress.thawed = delivery.thaws(progress.version);
            feeds.clock().observe(timed.time());
            learners.passTime(feeds.clock().latest(), progress.scoresOnly());
            announce(timed.time(), delivery.observer());
            feeds.passTime(timed, delivery);
            Receipt receipt =
                    EventKinds.of(timed.event().getClass()).apply(this, timed.event(), timed.time(), delivery);
            feeds.configure();
            learners.passTime(feeds.clock().latest(), progress.scoresOnly());
            return receipt;
        } finally {
            progress.thawed = false;
            publish();
        }
    }

    /**
     * Takes examples outside any log, as their event would. {@link #status} catches up at the next {@link #publish}.
     */
    public void take(ExampleBlock examples, RowObserver observer) {
        feeds.learnExamples(examples, 0, 0, new Delivery(Arrival.NO_LOG, RowLog.NONE, List.of(), () -> {}, observer));
    }

    /** Returns the probability that a row would be served with. For the writer, who is faster at it than a reader. */
    public double score(Example row) {
        return Logistic.sigmoid(learners.score(row));
    }

    /**
     * Scores a row outside any log, as an impression's arrival would, and returns its probability. It must have a time.
     */
    public double show(Example row) {
        return Logistic.sigmoid(feeds.show(row));
    }

    /** Remembers an event id outside any log, and returns whether it is new. 0 always is. */
    public boolean remember(long id) {
        return feeds.deduplicator().isNew(id);
    }

    /** Adds names to the directory of fields. It does not count as a version. */
    public void nameFields(FieldNames names) {
        fieldNames = fieldNames.with(names);
    }

    /** Tells an observer that an event with this time begins. */
    public void announce(long time, RowObserver observer) {
        observer.begin(
                Math.max(time, feeds.clock().latest()), status, feeds.join().numbered());
    }

    Receipt applyRows(Event.Rows rows, long time, Delivery delivery) {
        Receipt receipt = feeds.apply(rows, time, delivery);
        nameFields(rows.names());
        return receipt;
    }

    Feeds feeds() {
        return feeds;
    }

    Learners learners() {
        return learners;
    }

    /** Applies an operator's action, and gives it a version of its own if it returns that it changed anything. */
    Receipt applyAction(BooleanSupplier action) {
        List<Object> hashing = learners.hashing();
        boolean changed;
        try {
            changed = action.getAsBoolean();
        } catch (InvalidInputException e) {
            throw new Refusal(Reason.CONFLICT, "it does not fit the model as it is now: " + e.getMessage());
        }
        if (!hashing.equals(learners.hashing())) {
            feeds.deduplicator().forgetFingerprints();
        }
        progress.version += changed ? 1 : 0;
        return new Receipt(changed ? 1 : 0, 0, progress.version);
    }

    /** Returns whether that changed anything. */
    boolean freeze(boolean freezes) {
        return progress.freeze(freezes);
    }

    /** Makes this stored state the one that follows {@code replaced}. The version does not go down. */
    public void takeOverFrom(Model replaced, Event.Cause cause) {
        if (cause == Event.Cause.ROLLBACK) {
            keepFeedOf(replaced);
        } else if (cause != Event.Cause.UPLOAD) {
            nameFields(replaced.fieldNames);
        }
        feeds.keepFamilyOf(replaced.feeds);
        progress.version = Math.max(progress.version, replaced.progress.version + 1);
        publish();
    }

    /** Takes over what the other has received, as opposed to learned, with the settings that describe its feed. */
    public void keepFeedOf(Model other) {
        progress.frozen = other.progress.frozen;
        feeds.keep(other.feeds);
        // The impressions that stay pending may have fields that this state has not heard of.
        nameFields(other.fieldNames);
        publish();
    }

    /** Counts as dropped those of a replaced model's pending impressions that this one does not have. */
    public void countImpressionsLostFrom(Model replaced) {
        feeds.join().countLostFrom(replaced.feeds.join());
        publish();
    }

    /**
     * Leaves out the pending impressions from a number on that the other leaves out, and learns those that it learns.
     */
    public void takeDecisionsOf(Model other, long firstImpression) {
        feeds.join().takeDecisionsOf(other.feeds.join(), firstImpression);
    }

    /** Changes settings as part of a restore. It does not count as a version. */
    public void reconfigure(Map<String, Object> patch) {
        if (!patch.isEmpty()) {
            learners.reconfigure(patch);
            feeds.configure();
            publish();
        }
    }

    /** Ends a freeze as part of a restore. It does not count as a version. */
    public void thaw() {
        progress.freeze(false);
        publish();
    }

    /** Remembers the event ids and idempotency keys that the other does, and no others. */
    public void takeIdsOf(Model other) {
        feeds.takeIdsOf(other.feeds);
    }

    /**
     * Serves the other's learner with its feature settings, and keeps all else. The other must not be used afterwards.
     */
    public void adoptLearner(Model other) {

        applyAction(() -> {
            learners.adopt(other.learners);
            return true;
        });
        nameFields(other.fieldNames);
        feeds.configure();
        takeDelaysOf(other.feeds.join());
        publish();
    }

    /** Takes what a join has measured of the delays, if that is more. The join must not be used afterwards. */
    public void takeDelaysOf(ClickJoin other) {
        feeds.join().takeDelaysOf(other);
    }

    /** The clicked impressions that wait for its children. Any thread may ask. */
    public ClickedRows clickedRows() {
        return feeds.join().clicked();
    }

    /** For a state that has come from another log: pending impressions that did not bring their rows are dropped. */
    public void leaveLog() {
        feeds.leaveLog();
        publish();
    }

    /** How many of the join's numbered impressions are no longer pending. */
    public long impressionsReleased() {
        return feeds.join().numbered() - status.join().pending();
    }

    public LeftOut leftOut() {
        return feeds.leftOut();
    }

    /** The fields of the latest examples and impressions. Any thread may ask. */
    public FieldProfile.Sample learnedFields() {
        return learners.meters().fields().sample();
    }

    /** No event so far has a later time. */
    public long latestTime() {
        return feeds.clock().latest();
    }

    public RecentLosses recentLosses() {
        return learners.meters().recent();
    }

    public RegretMeter.Problem regretProblem() {
        return learners.meters().regret().problem(learners.settings().regretRadius(), progress.version);
    }

    /** A checksum of what predictions depend on.  */
    public String checksum() {
        return StateDigest.of(learners::writeServing);
    }

    /** A checksum of all that replicas must share. */
    public String stateChecksum() {
        return StateDigest.of(this::writeShared);
    }

    /** The sections that follow the settings in a snapshot, in their stored order. */
    List<Section.Binding> sections() {
        Meters meters = learners.meters();
        return List.of(
                new Section("progress", 1).bind(progress::write, progress::read),
                new Section("clock", 2).bind(feeds.clock()::write, feeds.clock()::read),
                new Section("learner", 2).bind(learners::writeServing, learners::readServing),
                new Section("tally", 1).bind(meters.tally()::write, meters.tally()::read),
                new Section("auc", 1).bind(meters.scores()::write, meters.scores()::read),
                new Section("recent-losses", 2).bind(meters.recent()::write, meters.recent()::read),
                new Section("regret", 2).bind(meters.regret()::write, meters.regret()::read),
                new Section("challengers", 3).bind(learners.challengers()::write, learners::readChallengers),
                new Section("shares", 1)
                        .bind(learners.challengers().shares()::write, learners.challengers()::readShares),
                new Section("evidence", 1).bind(learners::writeEvidence, learners::readEvidence),
                new Section("expiry", 1).bind(learners::writeExpiry, learners::readExpiry),
                new Section("prior", 1).bind(learners::writePrior, learners::readPrior),
                new Section("values", 1).bind(learners::writeValues, learners::readValues),
                new Section("label-order", 1).bind(meters.labelOrder()::write, meters.labelOrder()::read),
                new Section("count-order", 1)
                        .bind(
                                meters.labelOrder().counts()::write,
                                meters.labelOrder().counts()::read),
                new Section("field-names", 1).bind(fieldNames::write, in -> fieldNames = FieldNames.read(in)),
                new Section("field-profile", 1).bind(meters.fields()::write, meters.fields()::read),
                new Section("ids", 1).bind(feeds.deduplicator()::write, feeds.deduplicator()::read),
                new Section("key-ages", 1).bind(feeds.deduplicator()::writeAges, feeds.deduplicator()::readAges),
                new Section("sources", 2).bind(feeds.sources()::write, feeds.sources()::read),
                new Section("parent", 1).bind(out -> feeds.parent().write(out), feeds::readParent),
                new Section("join", 3).bind(feeds.join()::write, feeds.join()::read));
    }

    public void write(StateSink out) {
        writeShared(out);
        feeds.join().writeRows(out);
    }

    private void writeShared(StateSink out) {
        learners.settings().write(out);
        sections().forEach(section -> section.write(out));
    }

    /** Reads a stored model. {@code admit} sees its settings, and may refuse, before anything large is allocated. */
    public static Model read(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        return ModelParts.assemble(ModelSettings.read(in), admit, parts -> parts.readAll(in));
    }

    /** Brings {@link #status} up to date, and returns it. Every event does so by itself. */
    public ModelStatus publish() {
        status = ModelStatus.of(progress.version, feeds.clock().mark(), progress.frozen, learners, feeds, fieldNames);
        serving = new ServingState(progress.version, predictor(), learners.arms(), fieldNames);
        return status;
    }
}
