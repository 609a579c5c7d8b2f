package dev.regretless.engine;

import dev.regretless.model.Refusal;
import dev.regretless.store.Logs;
import dev.regretless.store.SnapshotStore;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** What all of an engine's models have in common. */
record Shared(Logs logs, SnapshotStore snapshots, EngineSettings settings, MemoryBudget budget, Semaphore spareCopy) {
    /** How long a request waits for a writer that has a whole model to load. */
    static final Duration LOAD_TIMEOUT = Duration.ofMinutes(2);

    /** Runs work that holds a second copy of a model in memory. There is room for one. */
    <T> T alone(Journal.Visit<T> work) throws IOException {
        if (!spareCopy.tryAcquire()) {
            throw new Refusal(Refusal.Kind.BUSY, "another rollback, undo or upload is under way");
        }
        try {
            return work.run();
        } finally {
            spareCopy.release();
        }
    }
}
