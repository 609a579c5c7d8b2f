package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.follow.ServedModels;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.measure.regret.Regret;
import dev.regretless.predict.SourceSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Finds, creates, reads, changes and deletes models. */
public final class ModelService implements ServedModels {
    /**
     * How long a change waits for a source that starts at {@code latest}, so that what is sent after its answer is
     * read.
     */
    public static final Duration SOURCE_START = Duration.ofMillis(1500);

    private static final Duration SOURCE_POLL = Duration.ofMillis(20);

    private final Engine engine;
    private final SortedSet<String> connections;

    /** Takes the names of the connections that sources may use. */
    public ModelService(Engine engine, Set<String> connections) {
        this.engine = engine;
        this.connections = new TreeSet<>(connections);
    }

    @Override
    public LiveModel find(String name) {
        return engine.model(name);
    }

    @Override
    public CompletableFuture<Void> ready() {
        return engine.ready();
    }

    @Override
    public void requireReady() {
        engine.requireReady();
    }

    @Override
    public boolean isCutOff() {
        return engine.isCutOff();
    }

    public List<ModelReport> list() {
        engine.requireOpen();
        return engine.models().stream().map(ModelService::reportAny).toList();
    }

    /** Creates a model. Returns false if it exists already and was created with the same settings. */
    public boolean create(String name, Map<?, ?> settings) throws IOException {
        checkConnections(settings);
        boolean created = engine.create(name, settings);
        if (settings.get("sources") != null) {
            awaitSources(find(name));
        }
        return created;
    }

    public ModelReport.Serving report(LiveModel model) {
        return ModelReport.Serving.of(model);
    }

    /** Replaces the settings that {@code patch} names. */
    public ModelReport.Serving reconfigure(LiveModel model, Map<?, ?> patch) {
        checkConnections(patch);
        model.reconfigure(patch);
        if (patch.get("sources") != null) {
            awaitSources(model);
        }
        return report(model);
    }

    private void checkConnections(Map<?, ?> settings) {
        List<?> sources = settings.get("sources") instanceof List<?> list ? list : List.of();
        for (int i = 0; i < sources.size(); i++) {
            if (sources.get(i) instanceof Map<?, ?> source
                    && source.get("connection") instanceof String name
                    && !connections.contains(name)) {
                throw new InvalidInputException(
                        "sources[" + i + "].connection",
                        UserText.quote(name) + " is unknown; "
                                + (connections.isEmpty()
                                        ? "there are no connections"
                                        : "the connections are " + String.join(", ", connections))
                                + ". The service's setting regretless.connections.NAME.bootstrap-servers adds one");
            }
        }
    }

    private static void awaitSources(LiveModel model) {
        long deadline = System.nanoTime() + SOURCE_START.toNanos();
        while (deadline - System.nanoTime() > 0
                && SourceReport.of(model).stream()
                        .anyMatch(source -> source.condition() == SourceReport.Condition.STARTING
                                && source.status().settings().from() == SourceSettings.LATEST)) {
            LockSupport.parkNanos(SOURCE_POLL.toNanos());
        }
    }

    public void delete(String name) {
        engine.delete(name);
    }

    /** Pauses the model's writer while it computes the checksums. */
    public LiveModel.Checksums checksums(LiveModel model) throws IOException {
        return model.checksums();
    }

    /** Solves the regret now, where a report has the figures that were solved last. */
    public Regret regret(LiveModel model) throws IOException {
        return model.regret().solve();
    }

    private static ModelReport reportAny(LiveModel model) {
        LiveModel.Health health = model.health();
        return health.serving()
                ? ModelReport.Serving.of(model)
                : new ModelReport.NotServing(model.name(), health.failure());
    }
}
