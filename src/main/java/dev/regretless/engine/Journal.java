package dev.regretless.engine;

import static java.util.Objects.requireNonNull;

import dev.regretless.model.Refusal;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateReader;
import dev.regretless.store.Log;
import dev.regretless.store.Logs;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Machine} up to date with its log, on a thread of its own. That thread is the state's one writer. It
 * learns of every event by reading the log, its own process's too, so recovery, replicas and live traffic cannot
 * differ.
 */
final class Journal<R> implements Closeable {
    private static final System.Logger LOG = System.getLogger(Journal.class.getName());
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration RECHECK_DAMAGE = Duration.ofSeconds(10);
    private static final int CATCH_UP_ROUNDS = 5;

    private final Logs logs;
    private final Shelf shelf;
    private final Machine<R> machine;
    private final Duration timeout;
    private final Outbox<R> outbox = new Outbox<>();
    private final ReentrantLock state = new ReentrantLock(true);
    private final CountDownLatch settled = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread writer;

    private volatile @Nullable Log log;
    private volatile Log.@Nullable Reader reader;
    private volatile boolean live;
    private volatile @Nullable String failure;
    private volatile String remedy = "";
    private volatile long position;
    private volatile long logBytes;
    private boolean loaded;
    private String lastTrouble = "";

    /** Work on the state while it stands still. */
    interface Visit<T> {
        T run() throws IOException;
    }

    Journal(Logs logs, Shelf shelf, Machine<R> machine, Duration timeout) {
        this.logs = logs;
        this.shelf = shelf;
        this.machine = machine;
        this.timeout = timeout;
        this.writer = new Thread(this::run, "writer-" + shelf.stream());
        writer.setDaemon(true);
    }

    void start() {
        writer.start();
    }

    /** Returns once the event is durable and applied here. */
    R submit(List<ByteBuffer> event) {
        return submit(event, timeout);
    }

    R submit(List<ByteBuffer> event, Duration patience) {
        return outbox.send(log(), event, patience);
    }

    <T> T still(Visit<T> visit) throws IOException {
        try {
            if (!state.tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new Refusal(Refusal.Kind.UNAVAILABLE, "the model is busy with a snapshot or a restore");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        try {
            requireLive();
            return visit.run();
        } finally {
            state.unlock();
        }
    }

    /** Waits until all that is in the log now has been applied, and returns whether it has. */
    boolean catchUp() throws IOException {
        long end = log().end();
        long deadline = System.nanoTime() + timeout.toNanos();
        while (position < end && deadline - System.nanoTime() > 0 && !reached(closed, Duration.ofMillis(2))) {
            requireLive();
        }
        return position >= end;
    }

    /** Waits until the state has either caught up or failed, and returns whether it has. */
    boolean awaitSettled(Duration wait) {
        return reached(settled, wait);
    }

    boolean isLive() {
        return live;
    }

    /** Why the state cannot be recovered, if it cannot. */
    @Nullable
    String failure() {
        return failure;
    }

    void requireLive() {
        if (!live) {
            String reason = failure;
            throw new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    reason == null
                            ? "it is loading or closing; try again shortly"
                            : "it cannot be served, because " + reason + ". " + remedy);
        }
    }

    Log log() {
        requireLive();
        return requireNonNull(log);
    }

    long position() {
        return position;
    }

    long logBytes() {
        return logBytes;
    }

    long lag() {
        Log.Reader current = reader;
        return current == null ? 0 : current.lag();
    }

    private void run() {
        while (closed.getCount() > 0) {
            try {
                follow();
            } catch (BadStateException | RuntimeException | OutOfMemoryError e) {
                giveUp(e);
            } catch (IOException e) {
                if (closed.getCount() > 0 && !lastTrouble.equals(e.toString())) {
                    lastTrouble = e.toString();
                    LOG.log(System.Logger.Level.WARNING, shelf.stream() + " is waiting for storage: " + e);
                }
                reached(closed, RETRY);
            }
        }
    }

    private void follow() throws IOException {
        Log open = log == null ? logs.open(shelf.stream()) : log;
        log = open;
        if (!loaded) {
            load(open);
            loaded = true;
        }
        try (Log.Reader records = open.read(position)) {
            reader = records;
            // The log grows while it is read, so its end is asked for again, but not for ever.
            for (int round = 0; !live && round < CATCH_UP_ROUNDS; round++) {
                for (long end = open.end(); position < end && closed.getCount() > 0; ) {
                    apply(records.next(POLL), open);
                }
            }
            if (!live && closed.getCount() > 0) {
                machine.caughtUp();
                failure = null;
                live = true;
                settled.countDown();
            }
            CompletableFuture<Void> posted = CompletableFuture.completedFuture(null);
            while (closed.getCount() > 0) {
                apply(records.next(POLL), open);
                List<ByteBuffer> wanted = posted.isDone() ? machine.wanted() : List.of();
                posted = wanted.isEmpty() ? posted : outbox.post(open, wanted);
            }
        } finally {
            reader = null;
        }
    }

    /** Loads the newest sound snapshot. The log must reach the newest of all, or events would be lost unseen. */
    private void load(Log open) throws IOException {
        List<SnapshotId> snapshots = new ArrayList<>(shelf.listAll());
        Collections.reverse(snapshots);
        if (!snapshots.isEmpty() && snapshots.get(0).position() > open.end()) {
            throw new BadStateException("there is a gap: the log ends at record " + open.end() + ", before "
                    + shelf.describe(snapshots.get(0).name()));
        }
        var faults = new StringBuilder();
        long start = open.start();
        for (SnapshotId snapshot : snapshots) {
            try {
                if (snapshot.position() >= start) {
                    shelf.load(snapshot.name(), snapshot.position(), machine::parse)
                            .run();
                    position = snapshot.position();
                    logBytes = snapshot.logBytes();
                    return;
                }
            } catch (BadStateException e) {
                LOG.log(System.Logger.Level.WARNING, "Trying an older state, since " + e.getMessage());
                faults.append(e.getMessage()).append("; ");
            }
        }
        StateReader.require(
                start == 0 && machine.begin(),
                faults + "there is a gap: the log of " + shelf.stream() + " starts at record " + start
                        + ", and no sound snapshot in " + shelf.describe("") + " reaches it");
        position = 0;
        logBytes = 0;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
    private void apply(List<Log.Entry> records, Log open) throws IOException {
        for (Log.Entry record : records) {
            CompletableFuture<R> answer = outbox.answerTo(record);
            Runnable reply;
            state.lock();
            try {
                try {
                    R result = machine.apply(record.position(), Outbox.event(record), open);
                    reply = () -> answer.complete(result);
                } catch (Refusal refusal) {
                    reply = () -> answer.completeExceptionally(refusal);
                }
                logBytes += record.bytes().remaining();
                position = record.position() + 1;
            } catch (RuntimeException | OutOfMemoryError e) {
                // The state may be half changed, and no snapshot may see it.
                live = false;
                throw e;
            } finally {
                state.unlock();
            }
            reply.run();
            lastTrouble = "";
        }
    }

    /** A state that was live may only have fallen behind the pruning of the log, so it is loaded again at once. */
    private void giveUp(Throwable cause) {
        boolean wasLive = settled.getCount() == 0 && failure == null;
        state.lock();
        try {
            live = false;
            machine.discard();
        } finally {
            state.unlock();
        }
        loaded = false;
        if (closed.getCount() == 0) {
            return;
        }
        String reason = cause instanceof BadStateException ? String.valueOf(cause.getMessage()) : cause.toString();
        LOG.log(
                System.Logger.Level.ERROR,
                shelf.stream() + " cannot go on: " + reason,
                cause instanceof BadStateException ? null : cause);
        remedy = cause instanceof OutOfMemoryError
                ? "Restart with a larger heap"
                : "Put that back from a backup and restart, or download a sound snapshot, delete the model and upload"
                        + " the snapshot";
        failure = reason;
        outbox.abandon(reason);
        settled.countDown();
        if (!wasLive) {
            awaitNewSnapshot();
        }
    }

    /** Another replica may yet store a snapshot that lies past the damage. */
    private void awaitNewSnapshot() {
        try {
            List<SnapshotId> tried = shelf.listAll();
            while (!reached(closed, RECHECK_DAMAGE) && shelf.listAll().equals(tried)) {
                LOG.log(System.Logger.Level.DEBUG, shelf.stream() + " has no new snapshot");
            }
        } catch (IOException e) {
            reached(closed, RECHECK_DAMAGE);
        }
    }

    static boolean reached(CountDownLatch latch, Duration wait) {
        try {
            return latch.await(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    /** Asks the writer to stop. It is never interrupted, since that would close any file that it was using. */
    void stop() {
        closed.countDown();
        Log.Reader current = reader;
        if (current != null) {
            current.wake();
        }
    }

    @Override
    public void close() throws IOException {
        stop();
        try {
            writer.join(timeout.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        live = false;
        settled.countDown();
        outbox.abandon("the model was closed");
        Log open = log;
        if (open != null) {
            open.close();
        }
    }
}
