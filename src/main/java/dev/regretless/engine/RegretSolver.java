package dev.regretless.engine;

import dev.regretless.log.replica.Replica;
import dev.regretless.measure.regret.Regret;
import dev.regretless.measure.regret.RegretMeter;
import dev.regretless.model.ModelStatus;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;

/** A model's latest regret intervals. Solving works on a view of the meter, so it holds up no update. */
public final class RegretSolver {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Replica<?> replica;
    private final ModelMachine machine;
    private final CooperativeYield yielding = new CooperativeYield();
    private volatile Solved solved = new Solved(Regret.UNKNOWN, new Moment(-1, 0, 0));

    /** The version alone does not show a change, because ticks learn impressions without raising it. */
    private record Moment(long version, long examples, long restores) {}

    private record Solved(Regret regret, Moment moment) {}

    RegretSolver(Replica<?> replica, ModelMachine machine) {
        this.replica = replica;
        this.machine = machine;
    }

    /** The intervals that were last solved, beside the constant comparator as it is now. */
    public Regret latest() {
        Solved last = solved;
        Regret intervals = last.moment.restores == machine.history().restores() ? last.regret : Regret.UNKNOWN;
        return intervals.with(machine.model().status().tally());
    }

    /** Intervals that are no older than this call. Callers that come together share one solution. */
    public Regret solve() throws IOException {
        replica.requireLive();
        Moment wanted = now();
        synchronized (this) {
            if (solved.moment.version < wanted.version
                    || (solved.moment.version == wanted.version && solved.moment.examples < wanted.examples)) {
                Supplier<Solved> problem = replica.whilePaused(() -> {
                    RegretMeter.Problem view = machine.model().regretProblem();
                    Moment moment = now();
                    long deadline = System.nanoTime() + PATIENCE.toNanos();
                    return () -> new Solved(view.solve(() -> goesOn(deadline)), moment);
                });
                solved = problem.get();
            }
        }
        return latest();
    }

    private boolean goesOn(long deadline) {
        yielding.offer();
        return deadline - System.nanoTime() > 0;
    }

    private Moment now() {
        ModelStatus status = machine.model().status();
        return new Moment(
                status.version(),
                status.tally().exampleCount(),
                machine.history().restores());
    }
}
