package dev.regretless.predict;

import dev.regretless.learn.Learner;
import dev.regretless.learn.LearnerFactory;
import dev.regretless.learn.auto.Auto;
import dev.regretless.learn.auto.Constants;
import dev.regretless.learn.auto.revision1.AutoRevision1;
import dev.regretless.learn.dense.Aioli;
import dev.regretless.learn.dense.Averaged;
import dev.regretless.learn.dense.Ball;
import dev.regretless.learn.dense.DenseLearner;
import dev.regretless.learn.dense.DenseMethod;
import dev.regretless.learn.dense.Ftal;
import dev.regretless.learn.dense.Ftrl1d;
import dev.regretless.learn.dense.Ogd;
import dev.regretless.learn.dense.Ons;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.sparse.Bayes;
import dev.regretless.learn.sparse.Ftrl;
import dev.regretless.settings.Options;
import dev.regretless.state.FormatLevel;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every learner, with its revisions, their keys, and the keys' defaults and ranges. */
public enum LearnerType {
    AUTO,
    FTRL,
    BAYES,
    FTRL_1D,
    ONS,
    FTAL,
    AIOLI,
    OGD;

    /** Whether it keeps variances, which {@link Learner#noise} needs. */
    public boolean explores() {
        return this == AUTO || this == BAYES;
    }

    /**
     * One form of a learner's arithmetic. Stored logs must replay as they did, so a released revision never changes,
     * and a change is a new one.
     *
     * @param since the first level that can store it
     * @param keys reads its settings
     */
    private record Revision(FormatLevel since, Function<Options, LearnerFactory> keys) {}

    /** Its revisions, from number 1 on. */
    private List<Revision> revisions() {
        return switch (this) {
            case AUTO ->
                List.of(
                        new Revision(FormatLevel.V1, options -> AutoRevision1::new),
                        new Revision(FormatLevel.V2, LearnerType::auto));
            case FTRL -> List.of(new Revision(FormatLevel.V1, LearnerType::ftrl));
            case BAYES -> List.of(new Revision(FormatLevel.V1, LearnerType::bayes));
            case FTRL_1D -> List.of(new Revision(FormatLevel.V1, LearnerType::ftrl1d));
            case ONS -> List.of(new Revision(FormatLevel.V1, LearnerType::ons));
            case FTAL -> List.of(new Revision(FormatLevel.V1, LearnerType::ftal));
            case AIOLI -> List.of(new Revision(FormatLevel.V1, LearnerType::aioli));
            case OGD -> List.of(new Revision(FormatLevel.V1, LearnerType::ogd));
        };
    }

    /**
     * Reads the revision, which is by default the newest that the defaults' level has, and then that revision's keys.
     */
    public LearnerFactory configure(Options options) {
        List<Revision> revisions = revisions();
        long newest = revisions.stream()
                .map(Revision::since)
                .filter(options.defaults()::includes)
                .count();
        int number = (int) options.whole("revision", Math.max(1, newest), 1, revisions.size());
        Revision revision = revisions.get(number - 1);
        options.level().require(revision.since, "revision " + number + " of the learner " + Options.spelling(this));
        return revision.keys.apply(options);
    }

    private static LearnerFactory auto(Options options) {
        boolean interactions = options.flag("interactions", true);
        return (intercept, memoryBytes) -> new Auto(Constants.RELEASED, intercept, interactions, memoryBytes);
    }

    private static LearnerFactory ftrl1d(Options options) {
        double radius = options.number("radius", 5, 1e-3, Logistic.MAX_LOGIT);
        return (intercept, memoryBytes) -> new Ftrl1d(radius, memoryBytes);
    }

    private static LearnerFactory ons(Options options) {
        var ball = Ball.read(options);
        var projection = options.choice("projection", Ons.Projection.LAZY);
        boolean average = options.flag("average", false);
        return dense(ball, () -> Averaged.when(average, new Ons(ball, projection)));
    }

    private static LearnerFactory ftal(Options options) {
        var ball = Ball.read(options);
        return dense(ball, () -> new Ftal(ball));
    }

    private static LearnerFactory ogd(Options options) {
        var ball = Ball.read(options);
        boolean average = options.flag("average", false);
        return dense(ball, () -> Averaged.when(average, new Ogd(ball)));
    }

    private static LearnerFactory aioli(Options options) {
        var ball = Ball.read(options, Ball.Step.THEORY, 5, 3);
        double lambda = options.number("lambda", 1 / (ball.radius() * ball.radius()), 1e-12, 1e12);
        return dense(ball, () -> new Aioli(ball, lambda));
    }

    private static LearnerFactory ftrl(Options options) {
        var rule = new Ftrl.Rule(
                options.number("alpha", 0.1, 1e-9, 1e6),
                options.number("beta", 1, 0, 1e9),
                options.number("l1", 0, 0, 1e9),
                options.number("l2", 1, 0, 1e9));
        double halfLife = options.has("halfLife") ? options.number("halfLife", 0, 1, 1e15) : 0;
        return (intercept, memoryBytes) -> new Ftrl(rule, halfLife, memoryBytes);
    }

    private static LearnerFactory bayes(Options options) {
        double priorVariance = options.number("priorVariance", 0.05, 1e-12, 1e6);
        double drift = options.number("drift", 1e-4, 0, 1);
        return (intercept, memoryBytes) -> new Bayes(priorVariance, drift, memoryBytes);
    }

    private static LearnerFactory dense(Ball ball, Supplier<DenseMethod> method) {
        return (intercept, memoryBytes) -> new DenseLearner(method.get(), ball, intercept, memoryBytes);
    }
}
