package dev.regretless.follow.sidecar;

import static java.util.Objects.requireNonNull;

import dev.regretless.follow.Copies;
import dev.regretless.follow.Cursor;
import dev.regretless.follow.FaultLog;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.ServedModels;
import dev.regretless.follow.Upstream;
import dev.regretless.follow.WeightsPoller;
import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.log.SnapshotStore;
import dev.regretless.threads.Latches;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy of each of a service's models, as they come and go. It starts from the copies on disk. */
public final class FollowedModels implements ServedModels, AutoCloseable {
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration SETTLE_POLL = Duration.ofMillis(50);
    private static final Duration LAST_SAVE = Duration.ofMinutes(1);

    private final ServiceAddress service;
    private final Upstream upstream;
    private final CopyFiles files;
    private final Copies copies = new Copies();
    private final Consumer<Collection<ModelCopy>> watcher;
    private final Map<String, WeightsPoller> pollers = new ConcurrentSkipListMap<>();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final CountDownLatch saverEnded = new CountDownLatch(1);
    private volatile long listedAt = System.nanoTime();

    /** Why the last attempt to list the models failed, or null if it did not. */
    private volatile @Nullable String problem = "it is starting";

    private FollowedModels(ServiceAddress service, SnapshotStore store, Consumer<Collection<ModelCopy>> watcher) {
        this.service = service;
        this.upstream = new Upstream(service);
        this.files = new CopyFiles(store);
        this.watcher = watcher;
    }

    /**
     * Returns at once. The caller closes the store afterwards.
     *
     * @param watcher is given all the copies whenever one has come or gone
     */
    public static FollowedModels start(
            ServiceAddress service, SnapshotStore store, Consumer<Collection<ModelCopy>> watcher) {
        var models = new FollowedModels(service, store, watcher);
        startThread("save-copies", models::loadAndSave);
        return models;
    }

    private static void startThread(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        // A call that is under way may outlast the server, and Tomcat would take a thread with its loader for a leak.
        thread.setContextClassLoader(FollowedModels.class.getClassLoader());
        thread.start();
    }

    public ServiceAddress service() {
        return service;
    }

    @Override
    public ModelCopy find(String name) {
        WeightsPoller poller = pollers.get(name);
        if (poller != null) {
            return poller.copy();
        }
        String reason = problem;
        throw reason == null
                ? new Refusal(Reason.NOT_FOUND, "there is no model " + UserText.quote(name))
                : new Refusal(
                        Reason.UNAVAILABLE,
                        "this follower has no copy of " + UserText.quote(name) + ", and cannot ask for one: " + reason);
    }

    @Override
    public boolean hasDeleted(Cursor cursor) {
        return copies.hasDeleted(cursor);
    }

    /** In the order of their names. */
    public List<ModelCopy> all() {
        return pollers.values().stream().map(WeightsPoller::copy).toList();
    }

    /** The time since the service last listed its models, or since the start. */
    public Duration listAge() {
        return Duration.ofNanos(System.nanoTime() - listedAt);
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    public void requireReady() {
        if (!ready.isDone() || ready.isCompletedExceptionally()) {
            throw new Refusal(
                    Reason.UNAVAILABLE,
                    "this follower is loading its copies" + (problem == null ? "" : ": " + problem));
        }
    }

    private void loadAndSave() {
        try {
            files.load(copies).forEach(this::follow);
            watcher.accept(all());
            startThread("list-models", this::keepListing);
            var log = new FaultLog("Saving the copies");
            for (boolean last = false; !last; ) {
                last = Latches.reached(closed, ROUND);
                save(last, log);
            }
        } catch (IOException | RuntimeException | Error e) {
            ready.completeExceptionally(new IOException("cannot load the copies on disk: " + FaultLog.describe(e), e));
        } finally {
            saverEnded.countDown();
        }
    }

    private void save(boolean last, FaultLog log) {
        String failure = null;
        for (ModelCopy copy : all()) {
            try {
                files.save(copy, last);
            } catch (IOException | RuntimeException | Error e) {
                failure = copy.name() + ": " + FaultLog.describe(e);
            }
        }
        try {
            files.keepOnly(pollers.keySet());
        } catch (IOException e) {
            failure = FaultLog.describe(e);
        }
        if (failure == null) {
            log.succeeded();
        } else {
            log.failed(failure);
        }
    }

    private void keepListing() {
        var log = new FaultLog("Listing the service's models");
        do {
            try {
                align(upstream.models());
                listedAt = System.nanoTime();
                problem = null;
                log.succeeded();
            } catch (IOException | RuntimeException | Error e) {
                problem = FaultLog.describe(e);
                log.failed(FaultLog.describe(e));
            }
        } while (!awaitRound());
        pollers.values().forEach(WeightsPoller::close);
    }

    private void align(Set<String> listed) {
        List<ModelCopy> before = all();
        listed.stream()
                .filter(name -> !pollers.containsKey(name))
                .map(name -> new ModelCopy(name, copies))
                .forEach(this::follow);
        for (ModelCopy copy : before) {
            if (copy.isDeleted() && !listed.contains(copy.name())) {
                requireNonNull(pollers.remove(copy.name())).close();
            }
        }
        if (!before.equals(all())) {
            watcher.accept(all());
        }
    }

    private void follow(ModelCopy copy) {
        pollers.put(copy.name(), WeightsPoller.start(copy, upstream));
    }

    /** Waits for the next round, turning ready meanwhile if it can. Returns whether it has been closed. */
    private boolean awaitRound() {
        long end = System.nanoTime() + ROUND.toNanos();
        while (!ready.isDone() && end - System.nanoTime() > 0 && !Latches.reached(closed, SETTLE_POLL)) {
            // One model that cannot be had must not keep the others from serving. With none, as with a wrong key, it
            // waits.
            boolean serves =
                    pollers.isEmpty() ? problem == null : all().stream().anyMatch(ModelCopy::isLoaded);
            if (serves
                    && pollers.values().stream()
                            .allMatch(poller -> poller.settled().getCount() == 0)) {
                ready.complete(null);
            }
        }
        return Latches.reached(closed, Duration.ofNanos(end - System.nanoTime()));
    }

    /** Saves the copies that have changed. */
    @Override
    public void close() {
        closed.countDown();
        Latches.reached(saverEnded, LAST_SAVE);
    }
}
