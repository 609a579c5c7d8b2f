package dev.regretless.model;

import static dev.regretless.state.FormatLevel.V1;
import static dev.regretless.state.FormatLevel.V2;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FieldNames;
import dev.regretless.measure.FieldProfile;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.RegretMeter;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateDigest;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One model's whole state, which passes each event to the part that it concerns. One thread at a time may change, write
 * or digest it. Any thread may call {@link #status}, {@link #predictor} and {@link #auc} at any time.
 */
public final class Model {
    private final Learners learners;
    private final Progress progress = new Progress();
    private final Feeds feeds;
    private FieldNames fieldNames = FieldNames.NONE;

    private volatile ModelStatus status;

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

    /** The version is read before the predictor, so that a prediction reflects at least the version that it names. */
    public ServingState servingState() {
        ModelStatus known = status;
        return new ServingState(known.version(), predictor(), known.fieldNames());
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
     * Makes the model use a counter that outlives it. Call it before the model is shared between threads.
     */
    public void countUndefinedLogitsIn(UndefinedLogits counter) {
        learners.countUndefinedLogitsIn(counter);
    }

    public @Nullable Double auc() {
        return learners.meters().auc().value();
    }

    /**
     * Applies any event but a restore.
     * @throws UncheckedIOException if the log cannot be read, in which case the event must be applied again
     * @throws Refusal if the event does not fit the state, in which case only time has passed
     */
    public Receipt apply(TimedEvent timed, Delivery delivery) {
        try {
            feeds.clock().observe(timed.time(), level());
            announce(timed.time(), delivery.observer());
            feeds.passTime(timed, delivery);
            Receipt receipt = EventKinds.of(timed.event()).apply(this, timed.event(), timed.time(), delivery);
            feeds.configure();
            return receipt;
        } finally {
            publish();
        }
    }

    /**
     * Takes one row outside any log, as an example event would, and returns the probability that it was given. A row
     * with no label is only scored. {@link #status} catches up at the next {@link #publish}.
     */
    public double take(Example example) {
        return feeds.take(example);
    }

    /** Remembers an event id outside any log, and returns whether it is new. 0 always is. */
    public boolean remember(long id) {
        return feeds.deduplicator().isNew(id);
    }

    /** Adds names to the directory of fields, which format level 1 does without. It does not count as a version. */
    public void nameFields(FieldNames names) {
        fieldNames = level() == V1 ? fieldNames : fieldNames.with(names);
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

    /** Moves the model to a level, unless it is there or higher. Its learners keep their revisions and their state. */
    public void raiseFormat(FormatLevel level) {
        if (!level().includes(level)) {
            feeds.leaveLevel1();
            learners.raiseFormat(level);
            publish();
        }
    }

    /** Makes this stored state the one that follows {@code replaced}. Neither the version nor the level goes down. */
    public void takeOverFrom(Model replaced, Event.Cause cause) {
        raiseFormat(replaced.level());
        if (cause == Event.Cause.ROLLBACK) {
            progress.frozen = replaced.progress.frozen;
            feeds.keep(replaced.feeds);
        }
        // The impressions that stay pending may have fields that the stored state has not heard of.
        nameFields(cause == Event.Cause.UPLOAD ? FieldNames.NONE : replaced.fieldNames);
        progress.version = Math.max(progress.version, replaced.progress.version + 1);
        publish();
    }

    /**
     * Serves the other's learner with its feature settings, and keeps all else. The other must not be used afterwards.
     */
    public void adoptLearner(Model other) {
        other.raiseFormat(level());
        applyAction(() -> {
            learners.adopt(other.learners);
            return true;
        });
        nameFields(other.fieldNames);
        feeds.configure();
        publish();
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

    /** A checksum of what predictions depend on. Raising the level does not change it. */
    public String checksum() {
        return StateDigest.of(level(), learners::writeServing);
    }

    /** A checksum of all that replicas must share. */
    public String stateChecksum() {
        return StateDigest.of(level(), this::writeShared);
    }

    /** The sections that follow the settings in a snapshot, in their stored order. */
    private List<Section.Binding> sections() {
        Meters meters = learners.meters();
        return List.of(
                Section.of("progress", V1).bind(progress::write, progress::read),
                Section.of("clock", V1, V2).bind(feeds.clock()::write, feeds.clock()::read),
                Section.of("learner", V1).bind(learners::writeServing, learners::readServing),
                Section.of("tally", V1).bind(meters.tally()::write, meters.tally()::read),
                Section.of("auc", V1).bind(meters.auc()::write, meters.auc()::read),
                Section.of("recent-losses", V1, V2).bind(meters.recent()::write, meters.recent()::read),
                Section.of("regret", V1, V2).bind(meters.regret()::write, meters.regret()::read),
                Section.of("challengers", V1, V2).bind(learners.challengers()::write, learners::readChallengers),
                Section.of("evidence", V2).bind(learners::writeEvidence, learners::readEvidence),
                Section.of("label-order", V2).bind(meters.labelOrder()::write, meters.labelOrder()::read),
                Section.of("field-names", V2).bind(fieldNames::write, in -> fieldNames = FieldNames.read(in)),
                Section.of("field-profile", V2).bind(meters.fields()::write, meters.fields()::read),
                Section.of("ids", V1).bind(feeds.deduplicator()::write, feeds.deduplicator()::read),
                Section.of("sources", V2).bind(feeds.sources()::write, feeds.sources()::read),
                Section.of("join", V1, V2).bind(feeds.join()::write, feeds.join()::read));
    }

    /** Writes the model to a sink of its own {@link #level}. */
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
        ModelSettings settings = ModelSettings.read(in);
        admit.accept(settings);
        var model = new Model(settings);
        try {
            for (Section.Binding section : model.sections()) {
                section.read(in);
            }
            model.feeds.join().readRows(in);
            model.feeds.configure();
            if (model.level() == V1) {
                model.learners.estimateEvidence();
            }
        } catch (IndexOutOfBoundsException | InvalidInputException | Refusal e) {
            throw new BadStateException("its content does not add up: " + e.getMessage());
        }
        model.publish();
        return model;
    }

    /** Brings {@link #status} up to date, and returns it. Every event does so by itself. */
    public ModelStatus publish() {
        status = ModelStatus.of(progress.version, feeds.clock().mark(), progress.frozen, learners, feeds, fieldNames);
        return status;
    }
}
