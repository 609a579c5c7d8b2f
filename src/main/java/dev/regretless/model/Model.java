package dev.regretless.model;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.Standardiser;
import dev.regretless.join.ClickJoin;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.RegretMeter;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.settings.Documents;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateDigest;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One model's whole state. One thread at a time may change, write or digest it. Any thread may call {@link #status},
 * {@link #predictor} and {@link #auc} at any time.
 */
public final class Model {
    /** With scaled fields, their means and variances get this fraction of the memory cap. */
    private static final int SCALER_SHARE = 16;

    private final @Nullable Standardiser standardiser;
    private final Meters meters;
    private final Challengers challengers = new Challengers();
    private final Deduplicator deduplicator = new Deduplicator();
    private final Example row = new Example();
    private ModelSettings settings;
    private Pipeline serving;
    private UndefinedLogits undefined = new UndefinedLogits("(unnamed)");
    private volatile Predictor predictor;
    private ModelClock clock = new ModelClock();
    private ClickJoin join = new ClickJoin();
    private boolean frozen;
    private long version;
    private long leftOut;
    private volatile ModelStatus status;

    public Model(ModelSettings settings) {
        this.settings = settings;
        this.standardiser = scalerBytes(settings) == 0 ? null : new Standardiser(scalerBytes(settings));
        this.serving = new Pipeline(settings, learnerBytes(settings));
        this.meters = new Meters(serving.learner(), settings.regretWindow());
        this.predictor = newPredictor();
        publish();
    }

    /** Trades memory, up to the cap, for speed while the table grows. What is learned stays the same. */
    public void growFast() {
        serving.learner().table().growFast();
    }

    public ModelStatus status() {
        return status;
    }

    public Predictor predictor() {
        return predictor;
    }

    /** Counts the logits that were not a number, whether in a prediction or in learning. */
    public UndefinedLogits undefinedLogits() {
        return undefined;
    }

    /**
     * Has the count go on in an object that outlives this state. Call it before the model is shared between threads.
     */
    public void countUndefinedLogitsIn(UndefinedLogits counter) {
        undefined = counter;
        predictor = newPredictor();
    }

    private Predictor newPredictor() {
        return new Predictor(settings, serving.learner(), standardiser, undefined);
    }

    public @Nullable Double auc() {
        return meters.auc().value();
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
            pass(timed.time(), pause);
            if (timed.event() instanceof Event.Rows rows) {
                return applyRows(rows, timed.time(), undone, pause);
            }
            int changed = applyAction(timed.event()) ? 1 : 0;
            version += changed;
            predictor = changed == 0 ? predictor : newPredictor();
            return new Receipt(changed, 0, version);
        } finally {
            publish();
        }
    }

    /**
     * Takes one row outside any log, as an example event would, and returns the probability that it was given. A row
     * with no label is only scored. {@link #status} catches up at the next {@link #publish}. */
    public double take(Example example) {
        if (example.labelled() && deduplicator.isNew(example.id())) {
            return learn(example, example.weight() / settings.negativeSampleRate(), ++version, frozen);
        }
        return Logistic.sigmoid(predictor().logit(example.features()));
    }

    private void pass(long time, Runnable pause) {
        clock.observe(time);
        join.advance(clock.elapsed(), settings.clickWindowMillis(), (impression, itsVersion, cameFrozen) -> {
            meters.regret().markDelayed();
            // Nobody knows the label when an impression is sent, so the sampling of non-clicks cannot apply.
            learn(impression, impression.weight(), itsVersion, frozen || cameFrozen);
            pause.run();
        });
    }

    private Receipt applyRows(Event.Rows rows, long time, List<EventRange> undone, Runnable pause) {
        long before = version;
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
                learn(row, row.weight() / settings.negativeSampleRate(), version, frozen);
            }
            pause.run();
        }
        int accepted = (int) (version - before);
        return new Receipt(accepted, rows.batch().count() - accepted, version);
    }

    private static boolean isIn(List<EventRange> ranges, long version, long time) {
        return !ranges.isEmpty() && ranges.stream().anyMatch(range -> range.contains(version, time));
    }

    private double learn(Example example, double otherWeight, long itsVersion, boolean scoreOnly) {
        double weight = example.click() ? example.weight() : otherWeight;
        if (standardiser != null && scoreOnly) {
            standardiser.apply(example.features());
        } else if (standardiser != null) {
            standardiser.learn(example.features());
        }
        Pipeline pipeline = serving;
        double z = undefined.replace(pipeline.take(example.features(), example.click(), weight, scoreOnly));
        challengers.take(example, otherWeight, z, scoreOnly, undefined);
        join.observe(example.click(), weight);
        return meters.add(example, weight, z, scoreOnly ? null : pipeline.input(), itsVersion);
    }

    /** Returns whether it counts as a change. */
    private boolean applyAction(Event event) {
        if (event instanceof Event.Reconfigure change) {
            reconfigure(settings.patched(change.patch()));
        } else if (event instanceof Event.Freeze freeze && freeze.frozen() != frozen) {
            frozen = freeze.frozen();
        } else if (event instanceof Event.AddChallenger add) {
            return challengers.add(add.name(), settings.challengedBy(add.settings()), learnerBytes(settings));
        } else if (event instanceof Event.RemoveChallenger remove) {
            challengers.remove(remove.name());
        } else if (event instanceof Event.Promote promote) {
            Challengers.Challenger winner = challengers.remove(promote.name());
            settings = settings.challengedBy(winner.settings());
            serving = winner.pipeline();
            meters.follow(winner.pipeline().learner(), settings.regretWindow());
            challengers.restartComparisons();
        } else {
            return false;
        }
        return true;
    }

    private void reconfigure(ModelSettings changed) {
        settings = changed;
        learnerTables().forEach(table -> table.limit(learnerBytes(changed)));
        if (standardiser != null) {
            standardiser.table().limit(scalerBytes(changed));
        }
        meters.regret().resize(changed.regretWindow());
    }

    /** Makes this stored state the one that follows {@code replaced}. Versions only grow. */
    public void takeOverFrom(Model replaced, Event.Cause cause) {
        if (cause == Event.Cause.ROLLBACK) {
            // The clicks that the old pending impressions have had since are gone, so those would be learned wrongly.
            join = replaced.join;
            clock = replaced.clock;
            frozen = replaced.frozen;
            settings = settings.withFeedOf(replaced.settings);
            predictor = newPredictor();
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
        return meters.recent();
    }

    public RegretMeter.Problem regretProblem() {
        return meters.regret().problem(settings.regretRadius(), version);
    }

    /** A checksum of what predictions depend on. */
    public String checksum() {
        return StateDigest.of(this::writeLearner);
    }

    /** A checksum of all that replicas must share. */
    public String stateChecksum() {
        return StateDigest.of(this::write);
    }

    public void write(StateSink out) {
        Documents.write(out, settings.document());
        out.putLong(version);
        out.putBoolean(frozen);
        clock.write(out);
        writeLearner(out);
        meters.write(out);
        challengers.write(out);
        deduplicator.write(out);
        join.write(out);
    }

    /** Reads a stored model. {@code admit} sees its settings, and may refuse, before anything large is allocated. */
    public static Model read(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        ModelSettings settings = ModelSettings.read(in);
        admit.accept(settings);
        var model = new Model(settings);
        try {
            model.readState(in);
        } catch (IndexOutOfBoundsException | InvalidInputException | Refusal e) {
            throw new BadStateException("its content does not add up: " + e.getMessage());
        }
        model.publish();
        return model;
    }

    private void readState(StateReader in) throws IOException {
        version = in.getLong();
        StateReader.require(version >= 0 && version < Long.MAX_VALUE / 8, "its version is out of range");
        frozen = in.getBoolean();
        clock.read(in);
        if (standardiser != null) {
            standardiser.table().read(in);
        }
        serving.learner().read(in);
        meters.read(in);
        challengers.read(in, settings, learnerBytes(settings));
        deduplicator.read(in);
        join.read(in);
    }

    private void writeLearner(StateSink out) {
        if (standardiser != null) {
            standardiser.table().write(out);
        }
        serving.learner().write(out);
    }

    /** Brings {@link #status} up to date, and returns it. Every event does so by itself. */
    public ModelStatus publish() {
        FeatureTable table = serving.learner().table();
        long tableBytes = learnerTables().mapToLong(FeatureTable::bytes).sum()
                + (standardiser == null ? 0 : standardiser.table().bytes());
        status = new ModelStatus(
                version,
                clock.mark(),
                settings,
                frozen,
                meters.tally().copy(),
                join.status(),
                challengers.status(),
                table.size(),
                table.evictions(),
                tableBytes,
                deduplicator.bytes());
        return status;
    }

    private Stream<FeatureTable> learnerTables() {
        return Stream.concat(Stream.of(serving.learner().table()), challengers.tables());
    }

    private static long scalerBytes(ModelSettings settings) {
        return settings.features().fields().containsValue(FieldKind.SCALED) ? settings.memoryBytes() / SCALER_SHARE : 0;
    }

    private static long learnerBytes(ModelSettings settings) {
        return settings.memoryBytes() - scalerBytes(settings);
    }
}
