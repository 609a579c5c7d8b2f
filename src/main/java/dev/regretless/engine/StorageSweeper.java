package dev.regretless.engine;

import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Frees the logs and snapshots of deleted models. */
final class StorageSweeper {
    private static final System.Logger LOG = System.getLogger(StorageSweeper.class.getName());

    private final Catalog catalog;
    private final ModelRegistry registry;
    private final Logs logs;
    private final SnapshotStore snapshots;
    private volatile boolean sweepDue = true;

    StorageSweeper(Catalog catalog, ModelRegistry registry, Logs logs, SnapshotStore snapshots) {
        this.catalog = catalog;
        this.registry = registry;
        this.logs = logs;
        this.snapshots = snapshots;
    }

    /** Says that a model has gone, or that a creation may have lost its race and left a log behind. */
    void expectLeftovers() {
        sweepDue = true;
    }

    /** Frees what deleted models have left, here and in storage. Any pod may, and it is repeated until it works. */
    synchronized void sweep() throws IOException {
        if (!sweepDue) {
            return;
        }
        sweepDue = false;
        try {
            List<String> deleted = catalog.deleted();
            registry.closeRetired();
            Set<String> withLog = logs.list();
            Set<String> withSnapshots = snapshots.streams();
            for (String stream : deleted) {
                if (withSnapshots.contains(stream)) {
                    snapshots.deleteStream(stream);
                }
                if (withLog.contains(stream)) {
                    logs.delete(stream);
                }
            }
        } catch (IOException e) {
            sweepDue = true;
            throw e;
        }
    }

    /**
     * A log that the catalog does not know is never deleted: the catalog may have lost its entry, and the log may be
     * the only copy.
     */
    void reportStrays() throws IOException {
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
