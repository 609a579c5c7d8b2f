package dev.regretless.server.metrics;

import dev.regretless.follow.ServedModel;
import dev.regretless.service.ServiceMeters;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Keeps one set of series for each model that exists, and one with an empty {@code model} for all other requests. */
@Component
public final class ServiceMetrics implements ServiceMeters, AutoCloseable {
    private final MeterRegistry registry;
    private final Traffic withoutModel;
    private final Map<String, ModelMetrics> byName = new ConcurrentHashMap<>();
    private final ScheduledExecutorService scheduler =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "metrics"));

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is shut down.
    ServiceMetrics(MeterRegistry registry) {
        this.registry = registry;
        this.withoutModel = new Traffic(new MeterGroup(registry, ""), null);
        // A challenger or a source may be added through another pod, so this one has to poll for changes.
        scheduler.scheduleWithFixedDelay(this::partsChanged, 1, 1, TimeUnit.SECONDS);
    }

    public Traffic traffic(String model) {
        ModelMetrics metrics = byName.get(model);
        return metrics == null ? withoutModel : metrics.traffic();
    }

    @Override
    public void predicted(String model, int probabilities) {
        traffic(model).predicted(probabilities);
    }

    /** Adds the series of new models, and removes those of models that are not in {@code models}. */
    public synchronized void follow(Collection<? extends ServedModel> models) {
        for (var known : List.copyOf(byName.entrySet())) {
            if (models.stream().noneMatch(known.getValue()::isFor)) {
                byName.remove(known.getKey());
                known.getValue().remove();
            }
        }
        for (ServedModel model : models) {
            byName.computeIfAbsent(model.name(), name -> new ModelMetrics(model, new MeterGroup(registry, name)));
        }
    }

    @Override
    public synchronized void partsChanged() {
        byName.values().forEach(ModelMetrics::followParts);
    }

    @Override
    public void close() {
        scheduler.shutdownNow();
    }
}
