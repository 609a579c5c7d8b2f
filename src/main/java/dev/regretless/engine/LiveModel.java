package dev.regretless.engine;

import dev.regretless.engine.restore.Restorer;
import dev.regretless.engine.restore.SnapshotDownload;
import dev.regretless.feature.Feed;
import dev.regretless.follow.ServedModel;
import dev.regretless.follow.WeightsFeed;
import dev.regretless.input.Names;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.replica.Checkpoints;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.measure.field.AskedFields;
import dev.regretless.model.CatalogEntry;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.model.monitor.Monitor;
import dev.regretless.predict.ChallengerSettings;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.FormatLevel;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One model of a running engine. Any thread may call it. What reads or changes its state refuses while it cannot serve.
 */
public final class LiveModel implements ServedModel {
    private static final Duration USUAL_START = Duration.ofSeconds(5);

    private final long madeAt = System.nanoTime();
    private final CatalogEntry entry;
    private final EngineContext context;
    private final StreamSnapshots snapshots;
    private final ModelMachine machine;
    private final Replica<Receipt> replica;
    private final Checkpoints checkpoints;
    private final Restorer restorer;
    private final RegretSolver regret;
    private final AskedFields askedFields = new AskedFields();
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
        this.snapshots = new StreamSnapshots(context.snapshots(), entry.stream());
        this.machine = new ModelMachine(
                entry, snapshots, settings.clock(), settings.retention().age());
        this.replica = new Replica<>(context.logs(), snapshots, machine, settings.writeTimeout());
        this.checkpoints = new Checkpoints(replica, machine, snapshots, settings.snapshotPolicy(settings.retention()));
        this.restorer = new Restorer(
                replica, machine, snapshots, checkpoints, context.budget(), settings.clock(), context.formatLevel());
        this.regret = new RegretSolver(replica, machine);
    }

    @Override
    public String name() {
        return entry.name();
    }

    @Override
    public ServingState acquire() {
        return model().servingState();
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

    public RegretSolver regret() {
        return regret;
    }

    public Restorer restorer() {
        return restorer;
    }

    /** Returns once the rows are durable and applied. */
    public Receipt send(Event.Rows rows) {
        Duration behind = replica.behind();
        // To refuse clicks would bias the labels, and they are quick to apply.
        if (rows.feed() != Feed.CLICKS
                && behind.compareTo(context.settings().writeTimeout().dividedBy(2)) > 0) {
            throw new Refusal(Reason.BUSY, "learning is " + behind.toSeconds() + " s behind the log");
        }
        bytesUnderWay.addAndGet(rows.batch().byteCount());
        try {
            if (rows.batch().count() > 0) {
                context.budget().admitRows(model().status(), rows);
            }
            return submit(rows);
        } finally {
            bytesUnderWay.addAndGet(-rows.batch().byteCount());
        }
    }

    public Receipt acceptFeeds() {
        return submit(new Event.AcceptFeeds());
    }

    public Receipt reconfigure(Map<?, ?> patch) {

        synchronized (context.budget()) {
            ModelStatus status = model().status();
            long growth = status.settings().patched(patch).memoryBytes()
                    - status.settings().memoryBytes();
            context.budget().admitCaps(growth * (1 + status.challengers().size()));
            return submit(new Event.Reconfigure(status.settings().resolvePatch(patch)));
        }
    }

    public Receipt freeze(boolean frozen) {
        return submit(new Event.Freeze(frozen));
    }

    public Receipt addChallenger(String name, Map<?, ?> settings) {

        synchronized (context.budget()) {
            ModelStatus status = model().status();
            var event = new Event.AddChallenger(
                    Names.checked(name),
                    ChallengerSettings.parse(settings, status.settings()).loggedDocument(status.settings()));
            if (status.challenger(name).isEmpty()) {
                context.budget().admitCaps(status.settings().memoryBytes());
            }
            return submit(event);
        }
    }

    public Receipt removeChallenger(String name) {
        return submit(new Event.RemoveChallenger(Names.checked(name)));
    }

    /** Waits until this pod has applied all that others have acknowledged, and returns the status then. */
    public ModelStatus currentStatus() throws IOException {
        replica.catchUp();
        return model().status();
    }

    /** Takes a snapshot first, to which the promotion can be rolled back. */
    public Receipt promote(String name) throws IOException {
        TimedEvent.checkStorableAt(context.formatLevel().get(), Event.Promote.class);
        keepSnapshot();
        return submit(new Event.Promote(Names.checked(name)));
    }

    public Checksums checksums() throws IOException {
        return replica.whilePaused(() -> new Checksums(
                machine.version(), machine.model().checksum(), machine.model().stateChecksum()));
    }

    public SnapshotId snapshot() throws IOException {
        SnapshotId taken = checkpoints.take();
        checkpoints.prune();
        return taken;
    }

    /** Takes a snapshot that thinning spares, for an operator who may want to roll back to it. */
    public SnapshotId keepSnapshot() throws IOException {
        SnapshotId taken = checkpoints.take();
        snapshots.mark(taken);
        checkpoints.prune();
        return taken;
    }

    /** Returns until when each snapshot that thinning spares is kept, in epoch milliseconds. */
    public Map<SnapshotId, Long> keptUntil() throws IOException {
        Retention retention = context.settings().retention();
        return retention.spared(snapshots.marked()).stream()
                .collect(Collectors.toMap(
                        id -> id, id -> id.createdAt() + retention.age().toMillis()));
    }

    /** The kept snapshots, oldest first. This and {@link #download} work for a model that cannot serve, too. */
    public List<SnapshotId> snapshots() throws IOException {
        return snapshots.list();
    }

    public SnapshotDownload download(String snapshot, boolean withRows) throws IOException {
        SnapshotId id = SnapshotId.parse(snapshot).orElseThrow(() -> SnapshotId.notFound(snapshot));
        Closeable hold = checkpoints.hold();
        try {
            Log log = withRows ? logWithRows(id) : null;
            return new SnapshotDownload(snapshots.open(id.name()), id, log, hold);
        } catch (IOException | RuntimeException e) {
            hold.close();
            if (e instanceof NoSuchFileException) {
                throw SnapshotId.notFound(snapshot);
            }
            throw e;
        }
    }

    /** Returns null if the snapshot has no rows there. */
    private @Nullable Log logWithRows(SnapshotId id) throws IOException {
        Log log = id.logFrom() < id.position() ? replica.logOfAnyState() : null;
        if (log != null && id.logFrom() < log.start() && snapshots.listAll().contains(id)) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the log no longer holds this snapshot's pending impressions; add ?rows=false to leave them out");
        }
        return log;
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

    CatalogEntry entry() {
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

    private Receipt submit(Event event) {

        TimedEvent.checkStorableAt(context.formatLevel().get(), event.getClass());
        return replica.submit(new TimedEvent(context.settings().clock().millis(), event).encode());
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
