package dev.regretless.engine;

import dev.regretless.model.Model;
import dev.regretless.model.ModelSettings;
import dev.regretless.model.Names;
import dev.regretless.model.Refusal;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateReader;
import dev.regretless.store.Logs;
import dev.regretless.store.SnapshotStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** All the models on one storage. It recovers them in the background, and refuses requests until it has. */
public final class Engine implements Closeable {
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration GLANCE = Duration.ofMillis(50);

    /** How many requests at a time may wait for the catalog, so that unknown names cannot take every thread. */
    private static final int LOOKUPS = 8;

    private final Roster roster;
    private final Chores chores = new Chores();
    private final Catalog catalog = new Catalog(this::align);
    private final Semaphore lookups = new Semaphore(LOOKUPS);
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final Shared shared;
    private final Journal<Catalog.Entry> journal;
    private final Checkpoints checkpoints;

    private Engine(Logs logs, SnapshotStore snapshots, EngineSettings settings, Roster roster) {
        this.roster = roster;
        var shelf = new Shelf(snapshots, Catalog.STREAM);
        this.shared = new Shared(logs, snapshots, settings, new MemoryBudget(settings, roster::all), new Semaphore(1));
        this.journal = new Journal<>(logs, shelf, catalog, settings.writeTimeout());
        this.checkpoints = new Checkpoints(journal, catalog, shelf, settings, Retention.LEAST, () -> History.NONE);
    }

    /**
     * Returns at once. The caller closes the storage, after the engine.
     *
     * @param watcher is given all the models whenever one is about to come or go
     */
    public static Engine start(
            Logs logs, SnapshotStore snapshots, EngineSettings settings, Consumer<Collection<LiveModel>> watcher) {
        var engine = new Engine(logs, snapshots, settings, new Roster(watcher));
        engine.chores.start("keeper", engine::keep);
        if (settings.regretCpuShare() > 0) {
            engine.chores.start("regret", engine::solveRegrets);
        }
        return engine;
    }

    /** Completes once every model has either caught up or failed. It fails if the catalog cannot be recovered. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    public Collection<LiveModel> models() {
        return roster.all();
    }

    public long memoryBudget() {
        return shared.settings().memoryBudget();
    }

    public boolean isReady() {
        return ready.isDone() && !ready.isCompletedExceptionally();
    }

    public void requireReady() {
        if (!isReady()) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "the service is recovering its models");
        }
    }

    public LiveModel model(String name) {
        return find(name).orElseThrow(() -> Catalog.noSuchModel(name));
    }

    /** Returns false if it is there already, created with the same settings. */
    public boolean create(String name, ModelSettings settings) throws IOException {
        synchronized (shared.budget()) {
            Optional<LiveModel> known = find(Names.checked(name));
            var entry = newEntry(name, settings, false);
            if (known.isEmpty()) {
                shared.budget().admit(settings.memoryBytes());
            }
            Catalog.Entry winner = known.isPresent() ? known.get().entry() : register(entry);
            if (!winner.settings().equals(settings.document())) {
                throw new Refusal(
                        Refusal.Kind.CONFLICT, "model " + name + " exists, and was created with other settings");
            }
            return winner.equals(entry);
        }
    }

    /** Creates or replaces a model from a snapshot, and returns whether it created one. */
    public boolean upload(String name, InputStream snapshot) throws IOException {
        Optional<LiveModel> known = find(Names.checked(name));
        if (known.isPresent()) {
            known.get().restorer().upload(snapshot);
            return false;
        }
        return shared.alone(() -> {
            Catalog.Entry entry = seed(
                    name,
                    Restorer.readUpload(snapshot, settings -> shared.budget().admit(settings.memoryBytes())));
            if (!register(entry).equals(entry)) {
                throw new Refusal(Refusal.Kind.CONFLICT, "model " + name + " was created meanwhile");
            }
            return true;
        });
    }

    public void delete(String name) {
        journal.submit(Catalog.delete(model(name).entry()));
        chores.attempt("free a deleted model", () -> roster.sweep(catalog, shared));
    }

    private Catalog.Entry seed(String name, Model model) throws IOException {
        shared.budget().admit(model.status().reservedBytes());
        Catalog.Entry entry = newEntry(name, model.status().settings(), true);
        var id = new SnapshotId(
                0, model.status().version(), shared.settings().clock().millis(), 0);
        new Shelf(shared.snapshots(), entry.stream()).save(id.name(), 0, SnapshotFile.state(History.NONE, model));
        return entry;
    }

    private static Catalog.Entry newEntry(String name, ModelSettings settings, boolean seeded) {
        return new Catalog.Entry(name, new SecureRandom().nextLong(), settings.document(), seeded);
    }

    /** The log comes first, so that a model whose log is missing has lost it. Returns the entry that got the name. */
    private Catalog.Entry register(Catalog.Entry entry) throws IOException {
        try {
            Catalog.requireRoom(roster.all().size(), shared.settings().maxModels());
            shared.logs().create(entry.stream());
        } catch (IOException | Refusal e) {
            if (entry.seeded()) {
                // The catalog will never hear of it, so no sweep would.
                chores.attempt("free a refused upload", () -> shared.snapshots().deleteStream(entry.stream()));
            }
            throw e;
        }
        Catalog.Entry winner =
                journal.submit(Catalog.create(entry, shared.settings().maxModels()));
        roster.expectLeftovers();
        model(entry.name())
                .journal()
                .awaitSettled(
                        entry.seeded() ? Shared.LOAD_TIMEOUT : shared.settings().writeTimeout());
        return winner;
    }

    /** Another pod may have created the model a moment ago, so a miss waits for the catalog's end. */
    private Optional<LiveModel> find(String name) {
        requireReady();
        LiveModel model = roster.get(name);
        if ((model == null || !model.journal().isLive()) && Names.isValid(name) && lookups.tryAcquire()) {
            try {
                chores.attempt("look for new models", journal::catchUp);
                model = roster.get(name);
                if (model != null) {
                    model.journal().awaitSettled(ROUND);
                }
            } finally {
                lookups.release();
            }
        }
        return Optional.ofNullable(model);
    }

    private void align() {
        synchronized (roster) {
            if (journal.isLive()) {
                roster.align(catalog.entries(), shared);
            }
        }
    }

    private void keep() {
        try {
            recover();
        } catch (BadStateException e) {
            ready.completeExceptionally(e);
            return;
        }
        while (chores.rest(ROUND)) {
            // The catalog may have been loaded anew from a snapshot, which no event announces.
            align();
            chores.attempt("free a deleted model", () -> roster.sweep(catalog, shared));
            chores.attempt("snapshot the catalog", checkpoints::maintain);
            for (LiveModel model : roster.all()) {
                if (chores.rest(Duration.ZERO)) {
                    chores.attempt("snapshot or prune a model", model.checkpoints()::maintain);
                }
            }
        }
    }

    private void recover() throws BadStateException {
        while (!chores.attempt("reach the storage", this::foundCatalog)) {
            if (!chores.rest(ROUND)) {
                return;
            }
        }
        journal.start();
        awaitSettled(journal);
        String failure = journal.failure();
        StateReader.require(failure == null, "the catalog of models cannot be recovered, because " + failure);
        align();
        roster.all().forEach(model -> awaitSettled(model.journal()));
        ready.complete(null);
        chores.attempt("list the logs", () -> roster.reportStrays(catalog, shared.logs()));
    }

    /** Only storage that holds nothing else gets a new catalog. Anywhere else, a missing one has been lost. */
    private void foundCatalog() throws IOException {
        if (shared.logs().list().stream().allMatch(Catalog.STREAM::equals)
                && shared.snapshots().streams().isEmpty()) {
            shared.logs().create(Catalog.STREAM);
        }
    }

    private void awaitSettled(Journal<?> awaited) {
        boolean done = false;
        while (!done) {
            done = awaited.awaitSettled(GLANCE) || !chores.rest(Duration.ZERO);
        }
    }

    private void solveRegrets() {
        while (chores.rest(ROUND)) {
            for (LiveModel model : roster.all()) {
                long began = System.nanoTime();
                if (model.journal().isLive() && chores.rest(Duration.ZERO)) {
                    chores.attempt("solve a regret", model.regret()::solve);
                    double idle = 1 / shared.settings().regretCpuShare() - 1;
                    chores.rest(Duration.ofNanos((long) ((double) (System.nanoTime() - began) * idle)));
                }
            }
        }
    }

    /** Takes a last snapshot of each model, so that the next start has no log to apply. */
    @Override
    public void close() throws IOException {
        chores.close();
        journal.close();
        boolean storing = true;
        for (LiveModel model : roster.all()) {
            if (model.journal().isLive() && model.checkpoints().uncoveredBytes() > 0) {
                // If the store is down, each further try would only wait for its time-out.
                storing = storing && chores.attempt("take a last snapshot", model.checkpoints()::take);
            }
        }
        roster.align(List.of(), shared);
        roster.closeRetired();
    }
}
