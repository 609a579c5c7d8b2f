package dev.regretless.engine;

import dev.regretless.engine.restore.CopyBudget;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.model.ModelStatus;
import dev.regretless.replica.StorageWork;
import java.io.IOException;
import java.util.Collection;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Refuses what could not fit the heap once every table had grown to its cap. */
final class MemoryBudget implements CopyBudget {
    /** Impressions may always take this fraction of their own model's cap. */
    private static final int PENDING_SHARE = 8;

    /** With a second copy of one, the models may take this much. The rest is for requests and the collector. */
    private static final double HEAP_SHARE_WITH_COPY = 0.85;

    private final Semaphore spareCopy = new Semaphore(1);
    private final EngineSettings settings;
    private final Supplier<Collection<LiveModel>> models;

    MemoryBudget(EngineSettings settings, Supplier<Collection<LiveModel>> models) {
        this.settings = settings;
        this.models = models;
    }

    /** Admits {@code more} bytes of caps. Hold this object's lock until they are in the log. */
    @Override
    public void admit(long more) {
        long free = free();
        if (more > Math.max(0, free)) {
            throw new Refusal(
                    Reason.LIMIT,
                    "the memory cap does not fit the heap: it needs " + mebibytes(more) + ", and "
                            + mebibytes(Math.max(0, free))
                            + " of the budget's " + mebibytes(settings.memoryBudget())
                            + " are free. Lower the setting 'memory', or give the service a larger heap");
        }
    }

    @Override
    public <T> T withSpareCopy(StorageWork<T> work) throws IOException {
        if (!spareCopy.tryAcquire()) {
            throw new Refusal(Reason.BUSY, "another rollback, undo or upload is under way");
        }
        try {
            return work.run();
        } finally {
            spareCopy.release();
        }
    }

    @Override
    public void admitCopy(long bytes) {
        long room = (long) (HEAP_SHARE_WITH_COPY * (double) Runtime.getRuntime().maxMemory())
                - models.get().stream().mapToLong(LiveModel::heldBytes).sum();
        if (bytes > room) {
            throw new Refusal(
                    Reason.LIMIT,
                    "a second copy of the model does not fit the heap: it needs " + mebibytes(bytes) + ", and "
                            + mebibytes(Math.max(0, room)) + " are free. Give the service a larger heap");
        }
    }

    void admitImpressions(ModelStatus status, ExampleBatch batch) {
        long bytes = batch.byteCount();
        if (status.join().pending() + batch.count() > settings.maxPending()) {
            throw new Refusal(Reason.BUSY, "as many impressions are pending as the limit, " + settings.maxPending());
        }
        if (status.join().bytes() + bytes > status.settings().memoryBytes() / PENDING_SHARE && bytes > free()) {
            throw new Refusal(
                    Reason.BUSY, "pending impressions fill the memory budget; shorten clickWindow or enlarge the heap");
        }
    }

    private long free() {
        return settings.memoryBudget()
                - models.get().stream().mapToLong(LiveModel::claimedBytes).sum();
    }

    private static String mebibytes(long bytes) {
        return (bytes >> 20) + " MiB";
    }
}
