package dev.regretless.measure;

import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps what is needed to certify one learner's regret. The writer feeds it, and any thread solves a problem. */
public final class RegretMeter {
    private final Learner learner;
    private final RecentExamples window;
    private final @Nullable LifetimeRegret lifetime;
    private double loss;
    private boolean whole = true;
    private boolean immediate = true;

    /** The meter at one moment. It shares nothing that learning will change. */
    public interface Problem {
        /** Narrows the intervals until they are tight or {@code keepGoing} is false. They hold either way. */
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

    /** Says that the learner has seen examples that this meter has not, so there is no lifetime to speak of. */
    public void markPartial() {
        whole = false;
    }

    /** Says that a label came late, which no theorem here allows for. */
    public void markDelayed() {
        immediate = false;
    }

    /** Counts the example that the learner has just learned, to which it gave logit z and probability p. */
    public void add(Features x, double z, double p, double exampleLoss, boolean click, double weight) {
        Features seen = learner.seen(x);
        window.add(seen, click, weight, exampleLoss);
        if (lifetime != null) {
            lifetime.add(seen, z, p, click, weight);
        }
        loss += weight * exampleLoss;
    }

    /** It must be called while nothing is being learned, and takes microseconds. */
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
