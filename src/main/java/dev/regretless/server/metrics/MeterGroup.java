package dev.regretless.server.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Meters with one {@code model} label, which are removed together. */
final class MeterGroup {
    private static final String PREFIX = "regretless.";

    private final MeterRegistry registry;
    private final String model;
    private final List<Meter> meters = new ArrayList<>();

    /** Micrometer refers to a gauge's source only weakly, so this list keeps the sources from being collected. */
    private final List<DoubleSupplier> sources = new ArrayList<>();

    private boolean removed;

    MeterGroup(MeterRegistry registry, String model) {
        this.registry = registry;
        this.model = model;
    }

    /** Returns an empty group for the same model, which can be removed on its own. */
    MeterGroup sibling() {
        return new MeterGroup(registry, model);
    }

    synchronized void gauge(String name, String help, DoubleSupplier value, String... labels) {
        sources.add(value);
        meters.add(Gauge.builder(PREFIX + name, value, DoubleSupplier::getAsDouble)
                .description(help)
                .tag("model", model)
                .tags(labels)
                .register(registry));
    }

    synchronized void counter(String name, String help, DoubleSupplier total, String... labels) {
        sources.add(total);
        meters.add(FunctionCounter.builder(PREFIX + name, total, DoubleSupplier::getAsDouble)
                .description(help)
                .tag("model", model)
                .tags(labels)
                .register(registry));
    }

    /**
     * Returns null once the group has been removed, so that a late request cannot recreate a deleted model's series.
     */
    synchronized @Nullable Timer timer(String name, String help, Duration[] buckets, String... labels) {
        if (removed) {
            return null;
        }
        Timer timer = Timer.builder(PREFIX + name)
                .description(help)
                .serviceLevelObjectives(buckets)
                .tag("model", model)
                .tags(labels)
                .register(registry);
        meters.add(timer);
        return timer;
    }

    synchronized void remove() {
        removed = true;
        meters.forEach(registry::remove);
        meters.clear();
        sources.clear();
    }
}
