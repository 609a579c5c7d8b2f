package dev.regretless.engine;

import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a model does while this process serves it. The model's own sums cannot be counters: recovery would add to
 * them, and a rollback would lower them.
 */
public final class ProcessCounters {
    private final List<Counter> counters = new ArrayList<>();
    private @Nullable Model model;

    private final class Counter {
        final ToDoubleFunction<ModelStatus> sum;
        double total;
        double last;

        Counter(ToDoubleFunction<ModelStatus> sum) {
            this.sum = sum;
            this.last = now();
        }

        double now() {
            return model == null ? 0 : sum.applyAsDouble(model.status());
        }

        double update() {
            synchronized (ProcessCounters.this) {
                double now = now();
                total += Math.max(0, now - last);
                last = now;
                return total;
            }
        }
    }

    ProcessCounters() {}

    /** Returns a counter of how much one of the model's sums grows from now on. */
    public synchronized DoubleSupplier count(ToDoubleFunction<ModelStatus> sum) {
        var counter = new Counter(sum);
        counters.add(counter);
        return counter::update;
    }

    /** Counts what this model does from now on, or nothing. */
    synchronized void countFrom(@Nullable Model next) {
        counters.forEach(Counter::update);
        model = next;
        counters.forEach(counter -> counter.last = counter.now());
    }

    /** Counts for another model, if it is counting for any. */
    synchronized void replace(Model next) {
        countFrom(model == null ? null : next);
    }
}
