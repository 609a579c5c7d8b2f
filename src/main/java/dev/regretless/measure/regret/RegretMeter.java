package dev.regretless.measure.regret;

import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.measure.Score;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects the data needed to bound one learner's regret. The writer adds examples, and any thread may solve a {@link
 * Problem} that was taken from it.
 */
public final class RegretMeter {
    private final Learner learner;
    private final RecentExamples window;
    private final @Nullable LifetimeRegret lifetime;
    private double loss;
    private boolean whole = true;
    private boolean immediate = true;

    /** The meter's data at one moment. Later learning does not change it. */
    public interface Problem {
        /** Narrows the intervals until they are tight or {@code keepGoing} is false. They are valid in both cases. */
        Regret solve(BooleanSupplier keepGoing);
    }

    public RegretMeter(Learner learner, int windowExamples) {
        this.learner = learner;
        this.window = new RecentExamples(windowExamples);
        OptionalDouble radius = learner.denseRadius();
        this.lifetime = radius.isPresent() ? new LifetimeRegret(radius.getAsDouble()) : null;
    }

    public void resize(int windowExamples) {
        window.limit(windowExamples);
    }

    /** Records that the learner has seen examples that this meter has not, so no lifetime regret is reported. */
    public void markPartial() {
        whole = false;
    }

    /** Records that a label was delayed. The theorems assume immediate labels, so no bound is reported. */
    public void markDelayed() {
        immediate = false;
    }

    /**
     * Counts one label of the row that the learner has just learned, with the score that it gave it.
     *
     * @param count the row's examples, or 0 if they were counted with its other label
     */
    public void add(Features x, Score score, boolean click, double weight, int count) {
        double exampleLoss = score.loss(click);
        Features seen = learner.seen(x);
        window.add(seen, click, weight, exampleLoss, count);
        if (lifetime != null) {
            lifetime.add(seen, score.logit(), score.probability(), click, weight);
        }
        loss += weight * exampleLoss;
    }

    /** Captures the current data, in microseconds. It must not be called while an example is being learned. */
    public Problem problem(double windowRadius, long version) {
        if (window.isEmpty()) {
            return keepGoing -> Regret.UNKNOWN;
        }
        Supplier<List<RowChunk.Row>> rows = window.view();
        LifetimeRegret sums = lifetime == null || !whole ? null : lifetime.copy();
        OptionalDouble bound = whole && immediate ? learner.bound() : OptionalDouble.empty();
        double ownLoss = loss;
        return keepGoing -> new Regret(
                null,
                new WindowSolver(rows.get(), windowRadius).solve(keepGoing, version),
                sums == null ? null : sums.solve(ownLoss),
                bound.isPresent() ? bound.getAsDouble() : null);
    }

    /** The heap that it holds. The lifetime sums are about as large as the learner's own matrix. */
    public long bytes() {
        return window.bytes() + (lifetime == null ? 0 : learner.matrixBytes());
    }

    public void write(StateSink out) {
        out.putDouble(loss);
        out.putBoolean(whole);
        out.putBoolean(immediate);
        window.write(out);
        if (lifetime != null) {
            lifetime.write(out);
        }
    }

    public void read(StateReader in) throws IOException {
        loss = in.getDouble();
        whole = in.getBoolean();
        immediate = in.getBoolean();
        window.read(in);
        if (lifetime != null) {
            lifetime.read(in);
        }
    }
}
