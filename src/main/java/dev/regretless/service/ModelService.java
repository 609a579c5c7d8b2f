package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.Requirement;
import dev.regretless.engine.SourceCondition;
import dev.regretless.engine.restore.Restored;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.follow.Cursor;
import dev.regretless.follow.ServedModels;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.predict.ModelSettings;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds models, and creates and changes them with the checks that their sources and their rows need. */
public final class ModelService implements ServedModels {
    /**
     * How long a change waits for a source that starts at {@code latest}, so that what is sent after its answer is
     * read.
     */
    public static final Duration SOURCE_START = Duration.ofMillis(1500);

    private static final Duration SOURCE_POLL = Duration.ofMillis(20);

    private final Engine engine;
    private final WriteService writes;
    private final SortedSet<String> connections;

    /** Takes the names of the connections that sources may use. */
    public ModelService(Engine engine, WriteService writes, Set<String> connections) {
        this.engine = engine;
        this.writes = writes;
        this.connections = new TreeSet<>(connections);
    }

    @Override
    public LiveModel find(String name) {
        return engine.model(name);
    }

    @Override
    public boolean hasDeleted(Cursor cursor) {
        return engine.hasDeleted(cursor);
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

    /** Creates a model. Returns false if it exists already and was created with the same settings. */
    public boolean create(String name, Map<?, ?> settings) throws IOException {
        checkConnections(settings);
        String parentName = ModelSettings.parse(settings).parent();
        LiveModel parent = parentName == null ? null : engine.parent(parentName);
        boolean created = engine.create(name, parent == null ? settings : asChild(name, settings, parent));
        if (parent != null && created) {
            // From this answer on, the parent keeps its clicked impressions.
            parent.steering().handedOver(0);
        }
        if (settings.get("sources") != null) {
            awaitSources(find(name));
        }
        return created;
    }

    /** A repeated call must find the child that it created, even if the parent has changed since. */
    private Map<?, ?> asChild(String name, Map<?, ?> given, LiveModel parent) {
        ModelSettings parents = parent.model().status().settings();
        for (LiveModel known : engine.models()) {
            if (known.name().equals(name)) {
                return ModelSettings.parse(known.entry().settings()).inheritedBy(given);
            }
        }
        Map<?, ?> child = parents.inheritedBy(given);
        parents.checkChild(ModelSettings.parse(child).features());
        return child;
    }

    /**
     * Returns what refuses feature settings that do not fit a model's parent. Unless they are forced, it also refuses
     * those that its recent rows could not pass.
     */
    public Consumer<FeatureSettings> featureCheck(String model, boolean force) {
        return features -> {
            LiveModel live = find(model);
            ModelSettings present = live.model().status().settings();
            if (present.parent() != null
                    && features.hashing() != present.features().hashing()) {
                engine.parent(present.parent()).model().status().settings().checkChild(features);
            }
            if (!force) {
                writes.checkFeatures(live, features);
            }
        };
    }

    /** Adds a challenger or changes its share. One that serves must read rows so that the model's children can too. */
    public void addChallenger(LiveModel model, String name, Map<?, ?> settings) {
        model.steering().addChallenger(name, settings, features -> {
            featureCheck(model.name(), true).accept(features);
            for (LiveModel child : engine.models()) {
                if (model.name().equals(child.entry().settings().get("parent"))
                        && !child.model().status().settings().features().canUseRowsOf(features)) {
                    throw new InvalidInputException(
                            "share", "needs fields that are read as the child " + child.name() + " reads them");
                }
            }
        });
    }

    /** Makes a challenger the serving learner. */
    public Restored promote(LiveModel model, String challenger, @Nullable Requirement required, boolean force)
            throws IOException {
        return model.steering().promote(challenger, required, featureCheck(model.name(), force));
    }

    /** Replaces the settings that {@code patch} names. */
    public void reconfigure(LiveModel model, Map<?, ?> patch, boolean force) {
        checkConnections(patch);
        featureCheck(model.name(), force)
                .accept(model.model().status().settings().patched(patch).features());
        model.steering().reconfigure(patch);
        if (patch.get("sources") != null) {
            awaitSources(model);
        }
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
                && model.model().status().sources().stream()
                        .anyMatch(source -> source.settings().from() == SourceSettings.LATEST
                                && SourceCondition.of(source, model.contactOf(source)) == SourceCondition.STARTING)) {
            LockSupport.parkNanos(SOURCE_POLL.toNanos());
        }
    }
}
