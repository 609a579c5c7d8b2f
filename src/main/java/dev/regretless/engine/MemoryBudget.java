package dev.regretless.engine;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.regretless.engine.restore.CopyBudget;
import dev.regretless.feature.Feed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.StorageWork;
import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;

/**
 * Keeps all that the models hold within the heap, so that whatever is acknowledged also fits at a restart.
 *
 * <p>The tables' caps are promises, and together may not pass the <em>budget</em>. Pending impressions may borrow what
 * the tables have not used of it yet. Beyond the budget is the <em>limit</em>, at which every write that could take
 * more memory is refused. Clicks have a margin beyond that, since to refuse them could bias the labels.
 */
final class MemoryBudget implements CopyBudget {
    private static final System.Logger LOG = System.getLogger(MemoryBudget.class.getName());
    private static final Duration LOG_INTERVAL = Duration.ofMinutes(1);

    /** The limit. The rest of the heap is for requests and the collector. */
    private static final double HEAP_SHARE = 0.85;

    /** The least that is left, since the service needs about 20 MiB for itself however small the heap is. */
    private static final long MIN_SPARE_BYTES = 48L << 20;

    /** Below the limit, impressions may always take one part in this many of their own model's cap. */
    private static final int PENDING_SHARE = 8;

    /** Clicks may take one part in this many of the heap beyond the limit. */
    private static final int CLICK_MARGIN_SHARE = 4;

    private static final int BYTES_PER_IMPRESSION = 40;

    /** How much one learner's table may grow by for a pending impression, and for each byte of a record of rows. */
    private static final long GROWTH_PER_IMPRESSION = 16 << 10;

    private static final long GROWTH_PER_BYTE = 32;

    /** How much the ids, the join and the regret window may grow by for each such byte. */
    private static final long OTHER_GROWTH_PER_BYTE = 2;

    /** It is 0 under the other collectors. */
    private static final long REGION_BYTES =
            Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption("G1HeapRegionSize")
                    .getValue());

    private final Semaphore spareCopy = new Semaphore(1);
    private final EngineSettings settings;
    private final Supplier<Collection<LiveModel>> models;
    private final long limit;
    private final long clickLimit;
    private volatile long reservedCaps;
    private volatile long reservedCopy;
    private volatile long nextLog = System.nanoTime();

    MemoryBudget(EngineSettings settings, Supplier<Collection<LiveModel>> models) {
        this.settings = settings;
        this.models = models;
        this.limit = Math.max(settings.memoryBudget(), heapShare());
        this.clickLimit =
                Math.max(limit, heapShare() + (Runtime.getRuntime().maxMemory() - heapShare()) / CLICK_MARGIN_SHARE);
    }

    /** Admits {@code more} bytes of caps. Hold this object's lock until they are in the log. */
    void admitCaps(long more) {
        long claimed = sum((model, status) ->
                status.reservedBytes() + status.otherBytes() + model.monitor().bytes());
        long free = Math.max(0, settings.memoryBudget() - claimed - reservedCaps);
        if (more > free) {
            throw new Refusal(
                    Reason.LIMIT,
                    "the memory cap does not fit the heap: it needs " + mebibytes(more) + ", and " + mebibytes(free)
                            + " of the budget's " + mebibytes(settings.memoryBudget())
                            + " are free. Lower the setting 'memory', or give the service a larger heap");
        }
    }

    @Override
    public synchronized void reserveCaps(long more) {
        reservedCaps = 0;
        admitCaps(more);
        reservedCaps = Math.max(0, more);
    }

    @Override
    public <T> T withSpareCopy(StorageWork<T> work) throws IOException {
        if (!spareCopy.tryAcquire()) {
            throw new Refusal(Reason.BUSY, "another rollback, undo or upload is under way");
        }
        try {
            return work.run();
        } finally {
            reservedCaps = 0;
            reservedCopy = 0;
            spareCopy.release();
        }
    }

    @Override
    public void reserveCopy(long bytes) {
        long room = roomForCopy();
        long needed = inWholeRegions(bytes);
        if (needed > room) {
            throw new Refusal(
                    Reason.LIMIT,
                    "a second copy of the model does not fit the heap: it needs " + mebibytes(needed) + ", and "
                            + mebibytes(room) + " are free. Give the service a larger heap");
        }
        reservedCopy = needed;
    }

    @Override
    public long roomForCopy() {
        return Math.max(0, heapShare() - sum((model, status) -> inWholeRegions(model.memoryBytes(status))));
    }

    /** G1 gives whole regions to an array of over half a region. A model is mostly the equal arrays of its shards. */
    private static long inWholeRegions(long bytes) {
        long shard = bytes / FeatureTable.SHARDS;
        return REGION_BYTES == 0 || 2 * shard < REGION_BYTES
                ? bytes
                : (shard / REGION_BYTES + 1) * REGION_BYTES * FeatureTable.SHARDS;
    }

    /** Whether a cache may grow by so much. It must stay within the budget, so that it displaces no write. */
    boolean hasRoomFor(long bytes) {
        return committedBytes() + bytes <= settings.memoryBudget();
    }

    /** Admits a model's rows, which must already count among its {@link LiveModel#bytesUnderWay}. */
    void admitRows(ModelStatus status, Event.Rows rows) {

        long committed = committedBytes();
        if (committed + reservedCopy > (rows.feed() == Feed.CLICKS ? clickLimit : limit)) {
            throw full("the models fill the heap; lower 'memory' or 'regret.window', or enlarge the heap");
        }
        if (rows.feed() == Feed.IMPRESSIONS) {
            admitImpressions(status, rows.batch().count(), committed);
        }
    }

    private void admitImpressions(ModelStatus status, int count, long committed) {
        long pending = status.join().pending() + count;
        if (pending > settings.maxPending()) {
            throw new Refusal(Reason.BUSY, "as many impressions are pending as the limit, " + settings.maxPending());
        }
        if (pending * BYTES_PER_IMPRESSION > status.settings().memoryBytes() / PENDING_SHARE
                && committed > settings.memoryBudget()) {
            throw full("pending impressions fill the memory budget; shorten clickWindow or enlarge the heap");
        }
    }

    /** What the models hold, and what they may grow by through rows that can no longer be refused. */
    private long committedBytes() {
        return sum((model, status) -> {
            long underWay = model.bytesUnderWay();
            long growth = (status.join().pending() * GROWTH_PER_IMPRESSION + underWay * GROWTH_PER_BYTE)
                    * (1 + status.challengers().size());
            long room = Math.max(0, status.reservedBytes() - status.tableBytes());
            return model.memoryBytes(status) + Math.min(room, growth) + underWay * OTHER_GROWTH_PER_BYTE;
        });
    }

    private Refusal full(String message) {
        if (System.nanoTime() - nextLog >= 0) {
            nextLog = System.nanoTime() + LOG_INTERVAL.toNanos();
            LOG.log(System.Logger.Level.WARNING, "Writes are being refused, because " + message);
        }
        return new Refusal(Reason.BUSY, message);
    }

    /** Sums over the models that have a state. */
    private long sum(ToLongBiFunction<LiveModel, ModelStatus> bytes) {
        long sum = 0;
        for (LiveModel model : models.get()) {
            ModelStatus status = model.statusIfLoaded();
            sum += status == null ? 0 : bytes.applyAsLong(model, status);
        }
        return sum;
    }

    private static long heapShare() {
        long heap = Runtime.getRuntime().maxMemory();
        return Math.min((long) (HEAP_SHARE * (double) heap), heap - MIN_SPARE_BYTES);
    }

    private static String mebibytes(long bytes) {
        return (bytes >> 20) + " MiB";
    }
}
