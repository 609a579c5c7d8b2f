package dev.regretless.engine;

import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.Restorer;
import dev.regretless.engine.restore.Upload;
import dev.regretless.follow.Cursor;
import dev.regretless.input.Names;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.log.replica.Checkpoints;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.CatalogEntry;
import dev.regretless.model.Event;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the models on one storage. It recovers them in the background, and each serves as soon as it can. */
public final class Engine implements Closeable {
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration PROBE = Duration.ofMillis(500);

    /** Each attempt to raise a model pauses its writer, and another pod may be making one. */
    private static final Duration RAISE_AGAIN = Duration.ofSeconds(10);

    private static final Duration SETTLE_POLL = Duration.ofMillis(50);

    /** How many requests at a time may wait for the catalog, so that unknown names cannot take every thread. */
    private static final int LOOKUPS = 8;

    private final ModelRegistry registry;
    private final BackgroundTasks tasks = new BackgroundTasks();
    private final Catalog catalog = new Catalog(this::align);
    private final Semaphore lookups = new Semaphore(LOOKUPS);
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final EngineContext context;
    private final StorageSweeper sweeper;
    private final Replica<Optional<CatalogEntry>> replica;
    private final Checkpoints checkpoints;
    private final FormatUpgrade upgrade;
    private final @Nullable Heartbeat heartbeat;

    /** Whether the catalog has been recovered, so that requests are taken. */
    private volatile boolean open;

    private Engine(Logs logs, SnapshotStore snapshots, EngineSettings settings, ModelRegistry registry) {
        this.registry = registry;
        var catalogSnapshots = new StreamSnapshots(snapshots, Catalog.STREAM);
        this.context =
                new EngineContext(logs, snapshots, settings, new MemoryBudget(settings, registry::all), catalog::level);
        Duration patience = settings.cutOffAfter();
        this.heartbeat = patience == null ? null : new Heartbeat(snapshots, patience);
        this.sweeper = new StorageSweeper(catalog, registry, logs, snapshots);
        this.replica = new Replica<>(logs, catalogSnapshots, catalog, settings.writeTimeout());
        this.upgrade = new FormatUpgrade(catalog, replica, registry, settings);
        this.checkpoints =
                new Checkpoints(replica, catalog, catalogSnapshots, settings.snapshotPolicy(Retention.LEAST));
    }

    /**
     * Returns at once. The caller closes the storage, after the engine.
     *
     * @param watcher is given all the models whenever one is about to come or go
     */
    public static Engine start(
            Logs logs, SnapshotStore snapshots, EngineSettings settings, Consumer<Collection<LiveModel>> watcher) {
        var engine = new Engine(logs, snapshots, settings, new ModelRegistry(watcher));
        engine.tasks.schedule("recover", Duration.ZERO, engine::recover);
        return engine;
    }

    /**
     * Completes once every model has either caught up or failed, or one serves and the rest have had their time. It
     * fails if the catalog cannot be recovered.
     */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    public Collection<LiveModel> models() {
        return registry.all();
    }

    /** No snapshot that could be taken in is larger: the budget, and a kilobyte for each pending impression. */
    public long maxUploadBytes() {
        return (long) ((double) context.settings().memoryBudget()
                + 1024.0 * (double) context.settings().maxPending());
    }

    /** Those of the catalog. */
    Checkpoints checkpoints() {
        return checkpoints;
    }

    /** Whether this pod has lost touch with the log while another has not. */
    public boolean isCutOff() {
        return heartbeat != null && heartbeat.isCutOff();
    }

    public void requireReady() {
        if (!ready.isDone() || ready.isCompletedExceptionally()) {
            throw recovering();
        }
    }

    public void requireOpen() {
        if (!open) {
            throw recovering();
        }
    }

    private static Refusal recovering() {
        return new Refusal(Reason.UNAVAILABLE, "the service is recovering its models");
    }

    public LiveModel model(String name) {
        return find(name).orElseThrow(() -> Catalog.noSuchModel(name));
    }

    /** Returns the model that settings name as their parent. */
    public LiveModel parent(String name) {
        return find(name).orElseThrow(() -> Catalog.noSuchParent(name));
    }

    /** Returns false if it is there already, created with the same settings. */
    public boolean create(String name, Map<?, ?> given) throws IOException {
        synchronized (context.budget()) {
            Optional<CatalogEntry> known = find(Names.checked(name)).map(LiveModel::entry);
            if (known.isEmpty()) {
                // A pod of the release before would take the same call for one with other settings.
                boolean mayHaveOldPods = !formatLevel().equals(FormatLevel.NEWEST);
                var settings = ModelSettings.parse(mayHaveOldPods ? given : ModelSettings.withPrior(given));
                context.budget().admitCaps(settings.memoryBytes());
                CatalogEntry entry = new NewEntries(context).empty(name, settings);
                known = Optional.of(register(entry));
                if (known.get().incarnation() == entry.incarnation()) {
                    return true;
                }
            }
            if (!known.get().isCreatedBy(given)) {
                throw new Refusal(Reason.CONFLICT, "model " + name + " exists, and was created with other settings");
            }
            return false;
        }
    }

    /** The level at which this deployment writes. */
    public FormatLevel formatLevel() {
        requireOpen();
        return catalog.level();
    }

    /** The models that serve here and have yet to follow a raise of the deployment's level. */
    public List<String> modelsBehind() {
        return upgrade.behind().stream().map(LiveModel::name).toList();
    }

    /**
     * Raises the deployment and its models, if the level is this release's. Asking for the present level succeeds. The
     * caller must know that every pod supports the level, since pods do not know of each other.
     */
    public void raiseFormat(FormatLevel level) throws IOException {
        requireOpen();
        upgrade.raiseTo(level);
    }

    /** Creates or replaces a model from a snapshot. It returns nothing if it has created one. */
    public Optional<Restored> upload(String name, Upload upload) throws IOException {
        if (find(Names.checked(name)).isPresent() || upload.only() == Upload.Extent.LEARNER) {
            return Optional.of(model(name).restorer().upload(upload));
        }
        TimedEvent.checkStorableAt(catalog.level(), Event.Restore.class);
        return context.budget().withSpareCopy(() -> {
            CatalogEntry entry = new NewEntries(context).seeded(name, upload);
            if (!register(entry).equals(entry)) {
                throw new Refusal(Reason.CONFLICT, "model " + name + " was created meanwhile");
            }
            return Optional.empty();
        });
    }

    /** Whether one of the latest models that were deleted here is the one that a follower's cursor names. */
    public boolean hasDeleted(Cursor cursor) {
        return catalog.deleted().stream().mapToLong(CatalogEntry::incarnationOf).anyMatch(cursor::isOf);
    }

    public void delete(String name) {
        replica.submit(catalog.delete(model(name).entry()));
        tasks.attempt("free a deleted model", sweeper::sweep);
    }

    /**
     * Creates the log before the catalog entry, so that an entry without a log always means lost data. Returns the
     * entry that has the name, which is another pod's if that came first.
     */
    private CatalogEntry register(CatalogEntry entry) throws IOException {
        try {
            Catalog.requireRoom(registry.all().size(), context.settings().maxModels());
            context.logs().create(entry.stream());
        } catch (IOException | Refusal e) {
            if (entry.seeded()) {
                // The sweeper frees only what the catalog has recorded, and this upload never got that far.
                tasks.attempt("free a refused upload", () -> context.snapshots().deleteStream(entry.stream()));
            }
            throw e;
        }
        CatalogEntry winner = replica.submit(
                        catalog.create(entry, context.settings().maxModels()))
                .orElseThrow();
        sweeper.expectLeftovers();
        model(entry.name())
                .replica()
                .awaitSettled(
                        entry.seeded()
                                ? Restorer.LOAD_TIMEOUT
                                : context.settings().writeTimeout());
        return winner;
    }

    /**
     * Another pod may have created the model a moment ago, so an unknown name waits until the whole catalog log has
     * been applied.
     */
    private Optional<LiveModel> find(String name) {
        requireOpen();
        LiveModel model = registry.get(name);
        if ((model == null || !model.replica().isLive()) && Names.isValid(name) && lookups.tryAcquire()) {
            try {
                tasks.attempt("look for new models", replica::catchUp);
                model = registry.get(name);
                if (model != null) {
                    model.awaitStart();
                }
            } finally {
                lookups.release();
            }
        }
        return Optional.ofNullable(model);
    }

    private void align() {
        synchronized (registry) {
            if (replica.isLive() && registry.align(catalog.entries(), context)) {
                sweeper.expectLeftovers();
            }
        }
    }

    private void recover() {
        if (!tasks.attempt("reach the storage", this::createCatalog)) {
            tasks.schedule("recover", ROUND, this::recover);
            return;
        }
        if (ready.isDone()) {
            return;
        }
        replica.start();
        awaitSettled(replica, () -> false);
        String failure = replica.failure();
        if (failure != null) {
            ready.completeExceptionally(
                    new BadStateException("the catalog of models cannot be recovered, because " + failure));
            return;
        }
        align();
        openOnceWritable();
    }

    /** This release cannot write the catalog's events at a level that is too old for a rolling upgrade. */
    private void openOnceWritable() {
        upgrade.resume(tasks);
        if (!catalog.level().allowsRollingUpgrade()) {
            tasks.schedule("recover", ROUND, this::openOnceWritable);
            return;
        }
        // Once requests are taken, the log of a model that is being created would look like a stray.
        tasks.attempt("list the logs", sweeper::reportStrays);
        open = true;
        tasks.repeat("maintain the storage", ROUND, this::maintain);
        tasks.repeat("probe the logs", PROBE, () -> replicas().forEach(Replica::probe));
        new RegretScheduler(tasks, registry, context.settings().regretCpuShare()).start();
        awaitModels();
        upgrade.resume(tasks);
        tasks.repeat("raise the format level", RAISE_AGAIN, () -> upgrade.resume(tasks));
        ready.complete(null);
        if (heartbeat != null) {
            tasks.repeat(
                    "keep the heartbeat",
                    ROUND,
                    () -> heartbeat.beat(outOfTouch(), replicas().allMatch(it -> it.isLive() || it.failure() != null)));
        }
    }

    /** Storage that refuses the service's settings will do so again, so that ends the start. */
    private void createCatalog() throws IOException {
        try {
            Catalog.createIfNew(
                    context.logs(), context.snapshots(), context.settings().clock());
        } catch (Refusal refusal) {
            ready.completeExceptionally(refusal);
        }
    }

    private void awaitModels() {
        long deadline = System.nanoTime() + context.settings().recoveryWait().toNanos();
        BooleanSupplier waitedEnough = () -> System.nanoTime() - deadline > 0
                && registry.all().stream().anyMatch(model -> model.replica().isLive());
        registry.all().forEach(model -> awaitSettled(model.replica(), waitedEnough));
    }

    /** Those of the catalog and of the models. */
    private Stream<Replica<?>> replicas() {
        return Stream.<Replica<?>>concat(
                Stream.of(replica), registry.all().stream().map(LiveModel::replica));
    }

    private Duration outOfTouch() {
        return replicas()
                .filter(Replica::isLive)
                .map(Replica::outOfTouch)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    void maintain() {
        // The catalog may have been reloaded from a snapshot, which changes the models without applying any event.
        align();
        tasks.attempt("free a deleted model", sweeper::sweep);
        // The catalog's log is tiny. Until the raise it is left to the release before, which can then always start.
        if (catalog.level() == FormatLevel.NEWEST) {
            tasks.attempt("snapshot the catalog", checkpoints::maintain);
        }
        for (LiveModel model : registry.all()) {
            if (tasks.isOpen()) {
                tasks.attempt("snapshot or prune the model " + model.name(), model.checkpoints()::maintain);
                tasks.attempt("take the checksum of " + model.name(), model.latestChecksum()::maintain);
            }
        }
    }

    private void awaitSettled(Replica<?> awaited, BooleanSupplier givesUp) {
        boolean done = false;
        while (!done) {
            done = awaited.awaitSettled(SETTLE_POLL) || !tasks.isOpen() || givesUp.getAsBoolean();
        }
    }

    /** Takes a last snapshot of each model, so that the next start has no log to apply. */
    @Override
    public void close() throws IOException {
        tasks.close();
        replica.close();
        boolean storing = true;
        for (LiveModel model : registry.all()) {
            if (model.replica().isLive() && model.checkpoints().uncoveredBytes() > 0) {
                // If the store is down, each further try would only wait for its time-out.
                storing =
                        storing && tasks.attempt("take a last snapshot of " + model.name(), model.checkpoints()::take);
            }
        }
        registry.align(List.of(), context);
        registry.closeRetired();
    }
}
