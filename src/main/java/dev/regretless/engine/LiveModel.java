package dev.regretless.engine;

import dev.regretless.engine.restore.Restorer;
import dev.regretless.feature.Feed;
import dev.regretless.follow.Cursor;
import dev.regretless.follow.ServedModel;
import dev.regretless.follow.WeightsFeed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.Checkpoints;
import dev.regretless.log.replica.Halts;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.Sent;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.measure.field.AskedFields;
import dev.regretless.model.CatalogEntry;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.model.monitor.FieldAudit;
import dev.regretless.model.monitor.Monitor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.source.SourceStatus;
import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One model of a running engine: its replica of the log, and the parts that work on it. Any thread may call it. What
 * reads or changes its state refuses while it cannot serve.
 */
public final class LiveModel implements ServedModel {
    private static final Duration USUAL_START = Duration.ofSeconds(5);

    private final long madeAt = System.nanoTime();
    private final CatalogEntry entry;
    private final EngineContext context;
    private final KeptSnapshots kept;
    private final ModelMachine machine;
    private final Replica<Receipt> replica;
    private final Checkpoints checkpoints;
    private final Restorer restorer;
    private final RegretSolver regret;
    private final LatestChecksum latestChecksum;
    private final RecentRefusals refusals = new RecentRefusals();
    private final AtomicLong cachedBytes = new AtomicLong();
    private final AskedFields askedFields = AskedFields.ofService();
    private final WeightsFeed feed = new WeightsFeed(new Cuts());
    private final Map<String, SourceContact> contacts = new ConcurrentHashMap<>();
    private final AtomicLong bytesUnderWay = new AtomicLong();

    /** Checksums of the learner alone, and of all that replicas must share. */
    public record Checksums(long version, String checksum, String stateChecksum) {}

    /** How the model stands with its storage. */
    public record Health(
            boolean serving,
            @Nullable String failure,
            long lag,
            Duration staleness,

            Duration snapshotAge,
            long uncoveredBytes,
            long restores) {}

    LiveModel(CatalogEntry entry, EngineContext context) {
        EngineSettings settings = context.settings();
        this.entry = entry;
        this.context = context;
        var snapshots = new StreamSnapshots(context.snapshots(), entry.stream());
        this.machine = new ModelMachine(
                entry,
                snapshots,
                settings.clock(),
                settings.retention().age(),
                bytes -> bytes <= context.budget().roomForCopy());
        this.replica = new Replica<>(context.logs(), snapshots, machine, settings.writeTimeout());
        this.checkpoints = new Checkpoints(replica, machine, snapshots, settings.snapshotPolicy(settings.retention()));
        this.restorer = new Restorer(
                replica, machine, snapshots, checkpoints, context.budget(), settings.clock(), context.formatLevel());
        this.kept = new KeptSnapshots(replica, snapshots, checkpoints, settings.retention());
        this.regret = new RegretSolver(replica, machine);
        this.latestChecksum = new LatestChecksum(replica, machine);
        machine.afterEachRecord(latestChecksum::applied);
    }

    @Override
    public String name() {
        return entry.name();
    }

    @Override
    public ServingState acquire() {
        Model current = machine.modelIfAny();
        Model serving = current != null && replica.isLive() ? current : machine.standIn();
        return (serving == null ? model() : serving).servingState();
    }

    /** The release before stamped its cursors in another way, so a model from then takes any for its own. */
    @Override
    public boolean isOriginOf(Cursor cursor) {
        return cursor.isOf(entry.incarnation()) || entry.level() != FormatLevel.NEWEST;
    }

    @Override
    public WeightsFeed feed() {
        return feed;
    }

    /** The state, for reading only. */
    public Model model() {
        replica.requireLive();
        return machine.model();
    }

    public Health health() {
        return new Health(
                replica.isLive(),
                replica.failure(),
                replica.lag(),
                replica.staleness(),
                checkpoints.age(),
                checkpoints.uncoveredBytes(),
                machine.history().restores());
    }

    /** What is wrong with it in this process, each with an explanation. */
    public Map<ModelFault, String> faults() {
        var faults = new EnumMap<ModelFault, String>(ModelFault.class);
        Halts.Halt halt = replica.halt();
        if (halt != null) {
            long version = model().status().version();
            faults.put(
                    ModelFault.HALTED,
                    "record " + halt.position() + " of its log fails with " + halt.cause()
                            + ", so it serves version " + version
                            + " and takes no writes. To take that record out, POST /undo with"
                            + " afterVersion " + version + " and throughVersion " + (version + 1));
        }
        Optional.ofNullable(checkpoints.failure())
                .ifPresent(cause -> faults.put(ModelFault.STORAGE_FAILING, "its latest snapshot failed: " + cause));
        Optional.ofNullable(replica.appendFailure())
                .ifPresent(cause ->
                        faults.put(ModelFault.STORAGE_FAILING, "the latest write to its log failed: " + cause));
        refusals.describe().ifPresent(reason -> faults.put(ModelFault.REQUESTS_REFUSED, reason));
        return faults;
    }

    public RecentRefusals refusals() {
        return refusals;
    }

    public LatestChecksum latestChecksum() {
        return latestChecksum;
    }

    /** How long a write waits for any one thing. */
    public Duration writeTimeout() {
        return context.settings().writeTimeout();
    }

    /** The processor time that its writer has used. */
    public Duration processorTime() {
        return replica.processorTime();
    }

    public ProcessCounters counters() {
        return machine.counters();
    }

    @Override
    public UndefinedLogits undefinedLogits() {
        return machine.undefinedLogits();
    }

    /** It can be read while the model cannot serve, and may then be incomplete. */
    public Monitor monitor() {
        return machine.monitor();
    }

    @Override
    public AskedFields askedFields() {
        return askedFields;
    }

    /** Names its log and snapshots. A model that is deleted and created again has another. */
    public String stream() {
        return entry.stream();
    }

    /** By the names of its sources. Their readers fill it. */
    public Map<String, SourceContact> contacts() {
        return contacts;
    }

    public SourceContact contactOf(SourceStatus source) {
        return contacts.getOrDefault(source.settings().name(), SourceContact.NONE);
    }

    public RegretSolver regret() {
        return regret;
    }

    public Steering steering() {
        return new Steering(this, context);
    }

    public KeptSnapshots snapshots() {
        return kept;
    }

    /** Compares the fields in this process's predictions with those that the model learns. */
    public FieldAudit auditFields() {
        Model model = model();
        return new FieldAudit(
                askedFields.read(model.status().settings().features()), model.learnedFields(), model.status());
    }

    /** All that it holds in the heap. */
    public long memoryBytes() {
        return memoryBytes(model().status());
    }

    /** The one sum of a model's parts, which its view shows and the memory budget goes by. */
    long memoryBytes(ModelStatus status) {
        return status.memoryBytes() + monitor().bytes() + feed.bytes() + cachedBytes.get();
    }

    @Override
    public boolean hasRoomFor(long bytes) {
        return context.budget().hasRoomFor(bytes);
    }

    @Override
    public void addCachedBytes(long change) {
        cachedBytes.addAndGet(change);
    }

    public Restorer restorer() {
        return restorer;
    }

    /** Returns once the rows are durable and applied. */
    public Receipt send(Event.Rows rows) {
        return append(rows).await();
    }

    /** Returns once the rows are durable. */
    public Sent<Receipt> append(Event.Rows rows) {
        Duration behind = replica.behind();
        // To refuse clicks would bias the labels, and they are quick to apply.
        if (rows.feed() != Feed.CLICKS
                && behind.compareTo(context.settings().writeTimeout().dividedBy(2)) > 0) {
            throw new Refusal(Reason.BUSY, "learning is " + behind.toSeconds() + " s behind the log");
        }
        TimedEvent.checkStorableAt(context.formatLevel().get(), rows.batch());
        int bytes = rows.batch().byteCount();
        bytesUnderWay.addAndGet(bytes);
        try {
            if (rows.batch().count() > 0) {
                context.budget().admitRows(model().status(), rows);
            }
            Sent<Receipt> sent = appendEvent(rows);
            sent.whenEnded(() -> bytesUnderWay.addAndGet(-bytes));
            return sent;
        } catch (RuntimeException | Error e) {
            bytesUnderWay.addAndGet(-bytes);
            throw e;
        }
    }

    /** Waits until this pod has applied all that others have acknowledged, and returns the status then. */
    public ModelStatus currentStatus() throws IOException {
        replica.catchUp();
        return model().status();
    }

    /** Pauses the writer while they are computed. */
    public Checksums checksums() throws IOException {
        return replica.whilePaused(() -> new Checksums(
                machine.version(), machine.model().checksum(), machine.model().stateChecksum()));
    }

    /** The size of the rows that are on their way to the log, or to being applied. */
    long bytesUnderWay() {
        return bytesUnderWay.get();
    }

    /** One that is still catching up has a status too. Other models' requests ask, so it never refuses. */
    @Nullable
    ModelStatus statusIfLoaded() {
        Model current = machine.modelIfAny();
        return current == null ? null : current.status();
    }

    /** Waits for a model that has only just come. Nobody waits for one that is slow to recover. */
    void awaitStart() {
        replica.awaitSettled(USUAL_START.minusNanos(System.nanoTime() - madeAt));
    }

    public CatalogEntry entry() {
        return entry;
    }

    Replica<Receipt> replica() {
        return replica;
    }

    Checkpoints checkpoints() {
        return checkpoints;
    }

    /** The format level to which its log has been raised. */
    FormatLevel level() {
        return machine.level();
    }

    Receipt submit(Event event) {
        return appendEvent(event).await();
    }

    private Sent<Receipt> appendEvent(Event event) {
        TimedEvent.checkStorableAt(context.formatLevel().get(), event.getClass());
        return replica.append(new TimedEvent(context.settings().clock().millis(), event).encode());
    }

    /** Cuts deltas between two records. */
    private final class Cuts implements WeightsFeed.Source {
        @Override
        public void cut() throws IOException {
            replica.whilePaused(() -> {
                machine.cutDelta(feed, replica.position());
                return true;
            });
        }

        @Override
        public boolean catchUp() {
            try {
                return replica.catchUp();
            } catch (IOException logIsDown) {
                return false;
            }
        }
    }
}
