package dev.regretless.predict;

import dev.regretless.input.Options;
import dev.regretless.learn.Learner;
import dev.regretless.learn.LearnerFactory;
import dev.regretless.learn.RowRule;
import dev.regretless.learn.auto.Auto;
import dev.regretless.learn.auto.Constants;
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
import java.util.function.Supplier;

/** Every learner, with its keys, and the keys' defaults and ranges. */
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

    public RowRule rows() {
        return this == FTRL_1D ? Ftrl1d.ONE_INPUT : RowRule.ANY;
    }

    /**
     * The number of its method, which goes up when a release changes what a follower must compute from its weights.
     * Only this revision is in the code.
     */
    public int revision() {
        return this == AUTO ? 3 : 1;
    }

    /** Reads its keys. The key {@code revision} is the lowest that the caller will take, and resolves to this one. */
    public LearnerFactory configure(Options options) {
        options.whole("revision", revision(), 1, revision());
        options.resolve("revision", (long) revision());
        return switch (this) {
            case AUTO -> auto(options);
            case FTRL -> ftrl(options);
            case BAYES -> bayes(options);
            case FTRL_1D -> ftrl1d(options);
            case ONS -> ons(options);
            case FTAL -> ftal(options);
            case AIOLI -> aioli(options);
            case OGD -> ogd(options);
        };
    }

    private static LearnerFactory auto(Options options) {
        boolean interactions = options.flag("interactions", true);
        boolean recency = options.flag("recency", true);
        return (intercept, memoryBytes) -> new Auto(Constants.RELEASED, intercept, interactions, recency, memoryBytes);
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
