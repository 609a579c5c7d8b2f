package dev.regretless.engine;

import dev.regretless.store.Logs;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The models that run in this process, kept in step with the catalog, and the freeing of deleted ones. */
final class Roster {
    private static final System.Logger LOG = System.getLogger(Roster.class.getName());

    private final Queue<LiveModel> retired = new ConcurrentLinkedQueue<>();
    private final Object sweeping = new Object();
    private volatile Map<String, LiveModel> byName = Map.of();
    private volatile boolean untidy = true;
    private final Consumer<Collection<LiveModel>> watcher;

    Roster(Consumer<Collection<LiveModel>> watcher) {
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

    /** Starts and stops models. It waits for none of them. */
    synchronized void align(Collection<Catalog.Entry> entries, Shared shared) {
        var next = new LinkedHashMap<String, LiveModel>();
        for (Catalog.Entry entry : entries) {
            LiveModel model = byName.get(entry.name());
            if (model == null || model.entry().incarnation() != entry.incarnation()) {
                model = new LiveModel(entry, shared);
                model.journal().start();
            }
            next.put(entry.name(), model);
        }
        for (LiveModel old : byName.values()) {
            if (!old.equals(next.get(old.name()))) {
                old.journal().stop();
                retired.add(old);
            }
        }
        if (!next.equals(byName)) {
            watcher.accept(next.values());
            byName = next;
            untidy = true;
        }
    }

    /** Says that a creation may have lost its race, and left a log behind. */
    void expectLeftovers() {
        untidy = true;
    }

    /** Frees what deleted models have left, here and in storage. Any pod may, and it is repeated until it works. */
    void sweep(Catalog catalog, Shared shared) throws IOException {
        synchronized (sweeping) {
            if (!untidy) {
                return;
            }
            untidy = false;
            try {
                List<String> deleted = catalog.deleted();
                closeRetired();
                Set<String> logs = shared.logs().list();
                Set<String> shelves = shared.snapshots().streams();
                for (String stream : deleted) {
                    if (shelves.contains(stream)) {
                        shared.snapshots().deleteStream(stream);
                    }
                    if (logs.contains(stream)) {
                        shared.logs().delete(stream);
                    }
                }
            } catch (IOException e) {
                untidy = true;
                throw e;
            }
        }
    }

    void closeRetired() throws IOException {
        for (LiveModel model = retired.poll(); model != null; model = retired.poll()) {
            // A snapshot that is under way would bring the model's directory back.
            synchronized (model.checkpoints()) {
                model.journal().close();
            }
        }
    }

    /** A log that the catalog does not know is never deleted: it might be the catalog that has lost something. */
    void reportStrays(Catalog catalog, Logs logs) throws IOException {
        var strays = new TreeSet<>(logs.list());
        strays.remove(Catalog.STREAM);
        catalog.deleted().forEach(strays::remove);
        catalog.entries().forEach(entry -> strays.remove(entry.stream()));
        if (!strays.isEmpty()) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "These logs belong to no model, as happens when a creation is cut short, and may be deleted: "
                            + strays);
        }
    }
}
