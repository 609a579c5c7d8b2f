package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Hashes;
import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.learn.MeanValue;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.Score;
import dev.regretless.predict.Arms;
import dev.regretless.predict.JoinedClicks;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.StateCopy;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.BoundedMemory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's settings, its serving learner, its challengers and the meters that judge them. For the model's writer. */
final class Learners {
    /** One example or impression in this many goes into the profile of the fields. */
    private static final int PROFILED = 32;

    /** The mean values get one part in this many of the memory cap, beside it. */
    private static final int VALUES_SHARE = 16;

    private final Meters meters;
    private final Challengers challengers = new Challengers();
    private ModelSettings settings;
    private Pipeline serving;
    private UndefinedLogits undefined = new UndefinedLogits("(unnamed)");
    private JoinedClicks joined = JoinedClicks.NONE;
    private @Nullable MeanValue values;
    private volatile Predictor predictor;

    /** The challengers' predictors, and the serving one that they were made beside. That is null once they change. */
    private Arms arms = Arms.NONE;

    private @Nullable Predictor armsBeside;

    Learners(ModelSettings settings) {
        this.settings = settings;
        this.serving = new Pipeline(settings);
        this.meters = new Meters(serving.learner(), settings.regretWindow());
        this.predictor = serving.predictor(settings, undefined);
    }

    ModelSettings settings() {
        return settings;
    }

    /** Any thread may ask. */
    Predictor predictor() {
        return predictor;
    }

    Arms arms() {
        if (!predictor.equals(armsBeside)) {
            armsBeside = predictor;
            arms = challengers.arms(predictor, undefined);
        }
        return arms;
    }

    Meters meters() {
        return meters;
    }

    /** Is called when the challengers change, or have been loaded. */
    void forgetArms() {
        armsBeside = null;
    }

    Challengers challengers() {
        return challengers;
    }

    Pipeline serving() {
        return serving;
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
        predictor = serving.predictor(settings, undefined).knowing(joined).valuing(values);
    }

    /**
     * Takes the time of an event, before any of its rows, and again after an action, which may have added a learner.
     */
    void passTime(long time, boolean frozen) {
        pipelines().forEach(pipeline -> pipeline.passTime(time, frozen));
    }

    /** Takes an example or an impression that has arrived, before it is scored. */
    void reach(Example row, boolean frozen) {
        if (settings.maxAgeMillis() > 0) {
            pipelines().forEach(pipeline -> pipeline.reach(row, frozen));
        }
    }

    /** Returns the logit that a row would be served with. */
    double score(Example row) {
        return predictor.served(serving.take(row, 0, Double.NaN, true));
    }

    /** Takes a row that has a time, once it has been scored. Its label comes later. */
    void show(Example row) {
        serving.show(row);
        challengers.show(row);
    }

    /** Returns the time at which a feature will expire if no event comes, or {@link Long#MAX_VALUE}. */
    long expiresAt() {
        return pipelines().mapToLong(pipeline -> pipeline.expiry().due()).min().orElseThrow();
    }

    /** Takes the join's counts. They matter only until the learner is warm, and a silence does not lower the prior. */
    void movePrior(long clicks, long impressions) {
        if (clicks != joined.clicks() && !predictor.isWarm()) {
            joined = new JoinedClicks(clicks, Math.max(0, impressions));
            predictor = predictor.knowing(joined);
        }
    }

    void writePrior(StateSink out) {
        out.putTimed(joined::write);
    }

    void readPrior(StateReader in) throws IOException {
        joined = JoinedClicks.read(in);
        predictor = predictor.knowing(joined);
    }

    /** Samples the fields of a row that has arrived. */
    void profile(Features row, long version) {
        if (meters.fields().isYoung() || Hashes.pair(version, PROFILED) % PROFILED == 0) {
            meters.fields().add(row, predictor.knows(row));
        }
    }

    /** The kinds with which rows are hashed, for the serving learner and for the challengers. */
    List<Object> hashing() {
        return List.of(
                settings.features().hashing(),
                pipelines().map(it -> it.features().hashing()).collect(Collectors.toSet()));
    }

    /** Has every learner score each row and, unless it is only to be scored, learn it. The meters then count it. */
    void learn(LabelledBlock block, Runnable pause) {
        for (LabelledBlock.Row row : block) {
            learn(row);
            pause.run();
        }
        challengers.take(block, undefined, pause);
        block.forEach(meters::add);
    }

    private void learn(LabelledBlock.Row row) {
        Example example = row.example;
        if (row.isExample()) {
            profile(example.features(), row.key);
            reach(example, row.scoreOnly);
        }
        double served = example.served();
        boolean wasServed = !Double.isNaN(served);
        if (wasServed) {
            // The meters judge what was served, which no theorem on the learner's regret covers.
            meters.regret().markDelayed();
        } else if (predictor.usesPrior()) {
            served = Logistic.sigmoid(score(example));
        }
        row.own = Score.of(undefined.replace(serving.take(example, row.otherWeight, row.shownScore, row.scoreOnly)));
        row.judged = Double.isNaN(served) ? row.own : Score.ofProbability(served);
        if (!row.scoreOnly) {
            meters.addLearned(example, row.otherWeight, wasServed ? row.judged : row.own, serving.input());
            learnValue(example);
        }
    }

    private void learnValue(Example example) {
        if (example.click() && example.value() > 0 && values == null) {
            useValues(new MeanValue(example.value(), settings.memoryBytes() / VALUES_SHARE));
        }
        if (example.click() && !Double.isNaN(example.value()) && values != null) {
            values.learn(predictor.selected(example.features()), example.value());
        }
    }

    private void useValues(@Nullable MeanValue mean) {
        values = mean;
        if (mean != null) {
            mean.table().limit(settings.memoryBytes() / VALUES_SHARE);
        }
        predictor = predictor.valuing(mean);
    }

    void writeValues(StateSink out) {
        out.putBoolean(values != null);
        if (values != null) {
            values.writeScale(out);
            values.table().write(out);
        }
    }

    void readValues(StateReader in) throws IOException {
        if (in.getBoolean()) {
            MeanValue stored = MeanValue.readScale(in, settings.memoryBytes() / VALUES_SHARE);
            stored.table().read(in);
            useValues(stored);
        }
    }

    /** This and the next three return whether anything changed. */
    boolean reconfigure(Map<String, Object> patch) {
        ModelSettings old = settings;
        use(settings.patched(patch), serving);
        if (!settings.features().equals(old.features())) {
            challengers.followCrosses(old.features().crosses(), settings);
            challengers.restartContests();
        }
        meters.regret().resize(settings.regretWindow());
        return true;
    }

    boolean addChallenger(String name, Map<String, Object> given) {
        forgetArms();
        return challengers.add(name, given, settings, serving);
    }

    boolean removeChallenger(String name) {
        forgetArms();
        challengers.remove(name);
        return true;
    }

    boolean promote(String name) {
        Challenger winner = challengers.get(name);
        replaceServing(winner.chosen().in(settings).settings(), winner.pipeline());
        return removeChallenger(name);
    }

    /** Serves the other's learner with its feature settings. The other must not be used afterwards. */
    void adopt(Learners other) {
        checkAdoption(settings, challengers.pipelines().findAny().isPresent(), other.settings);
        replaceServing(settings.withLearnerOf(other.settings), other.serving);
        useValues(other.values == null ? values : other.values);
        StateCopy.copy(other.meters.fields()::write, meters.fields()::read);
    }

    /** Refuses a learner that could not go on with a model's pending impressions or beside its challengers. */
    static void checkAdoption(ModelSettings model, boolean challenged, ModelSettings other) {
        if (!other.type().rows().takesAnyRow()) {
            throw new Refusal(
                    Reason.CONFLICT,
                    Options.spelling(other.type()) + " refuses most rows, so it can only be uploaded as a whole model,"
                            + " with only=all and the feed's negativeSampleRate");
        } else if (challenged
                && other.features().intercept() != model.features().intercept()) {
            throw new Refusal(
                    Reason.CONFLICT, "the snapshot differs in features.intercept, so remove the challengers first");
        }
    }

    private void replaceServing(ModelSettings changed, Pipeline pipeline) {
        use(changed, pipeline);
        meters.measure(serving.learner(), settings.regretWindow());
        challengers.restartContests();
    }

    void writeEvidence(StateSink out) {
        pipelines().forEach(pipeline -> pipeline.evidence().write(out));
    }

    void readEvidence(StateReader in) throws IOException {
        for (Pipeline pipeline : pipelines().toList()) {
            pipeline.evidence().read(in);
        }
    }

    void writeExpiry(StateSink out) {
        pipelines().forEach(pipeline -> pipeline.expiry().write(out));
    }

    void readExpiry(StateReader in) throws IOException {
        for (Pipeline pipeline : pipelines().toList()) {
            pipeline.readExpiry(in);
        }
    }

    /** Takes the other's account of the feed. */
    void keepFeedOf(Learners other) {
        use(settings.withFeedOf(other.settings), serving);
    }

    private void use(ModelSettings changed, Pipeline pipeline) {
        challengers.applySettings(changed);
        pipeline.configure(changed);
        if (!changed.features().fields().equals(settings.features().fields())) {
            meters.fields().clear();
        }
        settings = changed;
        serving = pipeline;
        predictor = serving.predictor(settings, undefined).knowing(joined);
        useValues(values);
    }

    /** The bytes of all tables that the memory cap bounds. */
    long tableBytes() {
        return pipelines().mapToLong(Pipeline::tableBytes).sum();
    }

    /** The heap that no cap bounds: the learners' matrices, the meters and the mean values. */
    long otherBytes() {
        return meters.bytes()
                + challengers.shares().bytes()
                + (values == null ? 0 : values.table().bytes())
                + pipelines()
                        .mapToLong(pipeline -> pipeline.learner().matrixBytes())
                        .sum();
    }

    /** Writes all that predictions depend on. */
    void writeServing(StateSink out) {
        serving.write(out);
    }

    void readServing(StateReader in) throws IOException {
        serving.read(in);
    }

    void readChallengers(StateReader in) throws IOException {
        challengers.read(in, settings);
    }

    private Stream<Pipeline> pipelines() {
        return Stream.concat(Stream.of(serving), challengers.pipelines());
    }
}
