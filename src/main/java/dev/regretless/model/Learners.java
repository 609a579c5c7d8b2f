package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Standardiser;
import dev.regretless.learn.math.Logistic;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.BoundedMemory;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's settings, its serving learner, its challengers and the meters that judge them. For the model's writer. */
final class Learners {
    /** With scaled fields, their means and variances get one part in this many of the memory cap. */
    private static final int SCALER_SHARE = 16;

    private final @Nullable Standardiser standardiser;
    private final Meters meters;
    private final Challengers challengers = new Challengers();
    private ModelSettings settings;
    private Pipeline serving;
    private UndefinedLogits undefined = new UndefinedLogits("(unnamed)");
    private volatile Predictor predictor;

    Learners(ModelSettings settings) {
        this.settings = settings;
        this.standardiser = scalerBytes(settings) == 0 ? null : new Standardiser(scalerBytes(settings));
        this.serving = new Pipeline(settings, learnerBytes(settings));
        this.meters = new Meters(serving.learner(), settings.regretWindow());
        this.predictor = new Predictor(settings, serving.learner(), serving.evidence(), standardiser, undefined);
    }

    ModelSettings settings() {
        return settings;
    }

    /** Any thread may ask. */
    Predictor predictor() {
        return predictor;
    }

    Meters meters() {
        return meters;
    }

    Challengers challengers() {
        return challengers;
    }

    BoundedMemory servingTable() {
        return serving.learner().table();
    }

    @Nullable
    NamedInteractions interactions(FieldNames names) {
        return serving.interactions(names);
    }

    UndefinedLogits undefinedLogits() {
        return undefined;
    }

    void countUndefinedLogitsIn(UndefinedLogits counter) {
        undefined = counter;
        use(settings);
    }

    /**
     * Has every learner score an example and, unless {@code scoreOnly}, learn it. Returns the probability that the
     * meters counted.
     *
     * @param otherWeight the weight that the example would have as a non-click
     * @param version that of the event which brought it
     */
    double learn(Example example, double otherWeight, long version, boolean scoreOnly) {

        if (standardiser != null && scoreOnly) {
            standardiser.apply(example.features());
        } else if (standardiser != null) {
            standardiser.learn(example.features());
        }
        if (predictor.usesPrior() && Double.isNaN(example.served())) {
            // The meters judge what would have been served, which no theorem on the learner's regret covers.
            double own = serving.take(example, otherWeight, true);
            example.setServed(Logistic.sigmoid(predictor.served(own)));
            meters.regret().markDelayed();
        }
        double z = undefined.replace(serving.take(example, otherWeight, scoreOnly));
        challengers.take(example, otherWeight, z, scoreOnly, undefined);

        if (!scoreOnly && settings.level().includes(FormatLevel.V2)) {
            meters.labelOrder().add(example);
        }
        return meters.add(example, otherWeight, z, scoreOnly ? null : serving.input(), version);
    }

    /** This and the next three return whether anything changed. */
    boolean reconfigure(Map<String, Object> patch) {
        use(settings.patched(patch));
        learnerTables().forEach(table -> table.limit(learnerBytes(settings)));
        if (standardiser != null) {
            standardiser.table().limit(scalerBytes(settings));
        }
        meters.regret().resize(settings.regretWindow());
        return true;
    }

    boolean addChallenger(String name, Map<String, Object> given) {
        return challengers.add(
                name,
                settings.challengedBy(given, challengers.defaultsOf(name, settings.level())),
                learnerBytes(settings));
    }

    boolean removeChallenger(String name) {
        challengers.remove(name);
        return true;
    }

    boolean promote(String name) {
        Challengers.Challenger winner = challengers.remove(name);
        serving = winner.pipeline();
        use(settings.challengedBy(winner.settings()));
        meters.follow(serving.learner(), settings.regretWindow());
        challengers.restartComparisons();
        return true;
    }

    void raiseFormat(FormatLevel level) {
        if (settings.level() == FormatLevel.V1) {
            estimateEvidence();
        }
        use(settings.raisedTo(level));
        challengers.resolveAgain(settings);
    }

    /** Format level 1 does not store how much each learner has learned. The meters tell that closely enough. */
    void estimateEvidence() {
        double clicks = (double) meters.tally().clickCount();
        double examples = (double) meters.tally().exampleCount();
        serving.evidence().set(clicks, examples - clicks);
        challengers.estimateEvidence(clicks / Math.max(1, examples));
    }

    void writeEvidence(StateSink out) {
        pipelines().forEach(pipeline -> pipeline.evidence().write(out));
    }

    void readEvidence(StateReader in) throws IOException {
        for (Pipeline pipeline : pipelines().toList()) {
            pipeline.evidence().read(in);
        }
    }

    /** Takes settings that need no table or meter to be resized. */
    void use(ModelSettings changed) {
        settings = changed;
        predictor = new Predictor(settings, serving.learner(), serving.evidence(), standardiser, undefined);
    }

    /** The bytes of all tables that the memory cap bounds. */
    long tableBytes() {
        return learnerTables().mapToLong(BoundedMemory::bytes).sum()
                + (standardiser == null ? 0 : standardiser.table().bytes());
    }

    /** The heap that no cap bounds: the learners' matrices, and the meters. */
    long otherBytes() {
        return meters.bytes()
                + pipelines()
                        .mapToLong(pipeline -> pipeline.learner().matrixBytes())
                        .sum();
    }

    /** Writes all that predictions depend on. */
    void writeServing(StateSink out) {
        if (standardiser != null) {
            standardiser.table().write(out);
        }
        serving.learner().write(out);
    }

    void readServing(StateReader in) throws IOException {
        if (standardiser != null) {
            standardiser.table().read(in);
        }
        serving.learner().read(in);
    }

    void readChallengers(StateReader in) throws IOException {
        challengers.read(in, settings, learnerBytes(settings));
    }

    private Stream<BoundedMemory> learnerTables() {
        return pipelines().map(pipeline -> pipeline.learner().table());
    }

    private Stream<Pipeline> pipelines() {
        return Stream.concat(Stream.of(serving), challengers.pipelines());
    }

    private static long scalerBytes(ModelSettings settings) {
        return settings.features().fields().containsValue(FieldKind.SCALED) ? settings.memoryBytes() / SCALER_SHARE : 0;
    }

    private static long learnerBytes(ModelSettings settings) {
        return settings.memoryBytes() - scalerBytes(settings);
    }
}
