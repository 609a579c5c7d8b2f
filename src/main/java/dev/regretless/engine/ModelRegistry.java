package dev.regretless.engine;

import dev.regretless.model.CatalogEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The models that run in this process, kept in step with the catalog. */
final class ModelRegistry {

    private final Queue<LiveModel> retired = new ConcurrentLinkedQueue<>();

    private volatile Map<String, LiveModel> byName = Map.of();

    private final Consumer<Collection<LiveModel>> watcher;

    ModelRegistry(Consumer<Collection<LiveModel>> watcher) {
        this.watcher = watcher;
    }

    @Nullable
    LiveModel get(String name) {
        return byName.get(name);
    }

    /** In order of name. */
    Collection<LiveModel> all() {
        return byName.values();
    }

    /** Starts and stops models, and returns whether any came or went. It waits for none of them. */
    synchronized boolean align(Collection<CatalogEntry> entries, EngineContext context) {
        var next = new LinkedHashMap<String, LiveModel>();
        var added = new ArrayList<LiveModel>();
        for (CatalogEntry entry : entries) {
            LiveModel model = byName.get(entry.name());
            if (model == null || model.entry().incarnation() != entry.incarnation()) {
                model = new LiveModel(entry, context);
                added.add(model);
            }
            next.put(entry.name(), model);
        }
        for (LiveModel old : byName.values()) {
            if (!old.equals(next.get(old.name()))) {
                old.replica().stop();
                retired.add(old);
            }
        }
        if (next.equals(byName)) {
            return false;
        }
        // The watcher comes first, so that its counters see all that a new model learns.
        watcher.accept(next.values());
        added.forEach(model -> model.replica().start());
        byName = next;
        return true;
    }

    /** Waits for the models that have been stopped, and closes their logs. */
    void closeRetired() throws IOException {
        for (LiveModel model = retired.poll(); model != null; model = retired.poll()) {
            // Waits for a snapshot that is being taken, which would otherwise recreate the model's directory after it
            // is deleted.
            synchronized (model.checkpoints()) {
                model.replica().close();
            }
        }
    }
}
