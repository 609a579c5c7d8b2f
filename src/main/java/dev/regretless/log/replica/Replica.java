package dev.regretless.log.replica;

import static java.util.Objects.requireNonNull;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.state.BadStateException;
import dev.regretless.threads.Latches;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link StateMachine} up to date with its log, on a dedicated thread that is the state's only writer. It gets
 * every event by reading the log, even those that this process appended, so recovery, replicas and live traffic all run
 * the same code.
 */
public final class Replica<R> implements Closeable {
    private static final System.Logger LOG = System.getLogger(Replica.class.getName());
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private static final int CATCH_UP_ROUNDS = 5;

    private final Logs logs;
    private final StreamSnapshots snapshots;
    private final StateMachine<R> machine;
    private final Duration timeout;
    private final Outbox<R> outbox = new Outbox<>();
    private final Halts halts = new Halts();
    private final ReentrantLock state = new ReentrantLock(true);
    private final CountDownLatch settled = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread writer;

    private volatile @Nullable Log log;
    private volatile Log.@Nullable Reader reader;
    private volatile boolean live;
    private volatile @Nullable String failure;
    private volatile String remedy = "";

    /** This and the next count the records that have been read, of which a halted state has not applied the last. */
    private volatile long position;

    private volatile long logBytes;
    private final Freshness freshness = new Freshness(() -> position);

    private boolean loaded;
    private String lastWarning = "";

    public Replica(Logs logs, StreamSnapshots snapshots, StateMachine<R> machine, Duration timeout) {
        this.logs = logs;
        this.snapshots = snapshots;
        this.machine = machine;
        this.timeout = timeout;
        this.writer = new Thread(this::run, "writer-" + snapshots.stream());
        writer.setDaemon(true);
    }

    public void start() {
        writer.start();
    }

    /** Returns once the event is durable and applied here. */
    public R submit(List<ByteBuffer> event) {
        return append(event).await();
    }

    /** Returns once the event is durable. */
    public Sent<R> append(List<ByteBuffer> event) {
        Halts.Halt halt = halt();
        if (halt != null) {
            throw halt.refusal();
        }
        return outbox.send(log(), event, timeout);
    }

    /** Returns once an event that replaces the state has been applied here. A halted state takes it too. */
    public R submitRestore(List<ByteBuffer> event, Duration wait) {
        return outbox.send(log(), event, wait).await();
    }

    /** Returns null unless the state has halted at a record that cannot be applied. */
    public Halts.@Nullable Halt halt() {
        return halts.current();
    }

    /** Why the latest append to the log failed, or null if it did not. */
    public @Nullable String appendFailure() {
        return outbox.appendFailure();
    }

    /** Runs work while no record is being applied. */
    public <T> T whilePaused(StorageWork<T> work) throws IOException {
        try {
            if (!state.tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new Refusal(Reason.UNAVAILABLE, "the model is busy with a snapshot or a restore");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        try {
            requireLive();
            return work.run();
        } finally {
            state.unlock();
        }
    }

    /** Waits until every record that is now in the log has been applied, and returns false on a timeout. */
    public boolean catchUp() throws IOException {
        long end = log().end();
        long deadline = System.nanoTime() + timeout.toNanos();
        while (position < end && deadline - System.nanoTime() > 0 && !Latches.reached(closed, Duration.ofMillis(2))) {
            requireLive();
        }
        return position >= end;
    }

    /** Waits until the state has either caught up or failed, and returns false on a timeout. */
    public boolean awaitSettled(Duration wait) {
        return Latches.reached(settled, wait);
    }

    public boolean isLive() {
        return live;
    }

    /** Returns the reason why the state cannot be recovered, or null if it has not failed. */
    @Nullable
    public String failure() {
        return failure;
    }

    public void requireLive() {
        if (!live) {
            String reason = failure;
            throw new Refusal(
                    Reason.UNAVAILABLE,
                    reason == null
                            ? "it is loading or closing; try again shortly"
                            : "it cannot be served, because " + reason + ". " + remedy);
        }
    }

    public Log log() {
        requireLive();
        return requireNonNull(log);
    }

    /** The log, even if the state cannot be recovered from it. */
    public Log logOfAnyState() {
        Log open = log;
        return open == null ? log() : open;
    }

    /** The state has the records before this. */
    public long position() {
        Halts.Halt halt = halt();
        return halt == null ? position : halt.position();
    }

    /** The records before this have been read. It is past {@link #position} only while the state is halted. */
    public long readPosition() {
        return position;
    }

    long logBytes() {
        Halts.Halt halt = halt();
        return halt == null ? logBytes : halt.logBytes();
    }

    public long lag() {
        Log.Reader current = reader;
        return current == null ? 0 : current.lag();
    }

    /** Asks the log how far it reaches. Call it every so often, for the next three. */
    public void probe() {
        Log open = log;
        if (open != null && live) {
            freshness.probe(open, state.isLocked());
        }
    }

    /** The time since the state was last known to have all of the log. */
    public Duration staleness() {
        return freshness.staleness();
    }

    /** How long a record that is appended now can be expected to wait, at least. */
    public Duration behind() {
        return freshness.behind();
    }

    /** How long the log has not answered, or the state has been behind it and idle. */
    public Duration outOfTouch() {
        return freshness.outOfTouch();
    }

    /** The processor time that the writer has used. */
    public Duration processorTime() {
        return Duration.ofNanos(Math.max(0, ManagementFactory.getThreadMXBean().getThreadCpuTime(writer.getId())));
    }

    private void run() {
        while (closed.getCount() > 0) {
            try {
                follow();
            } catch (BadStateException | RuntimeException | Error e) {
                discardState(e);
            } catch (IOException e) {
                if (closed.getCount() > 0 && !lastWarning.equals(e.toString())) {
                    lastWarning = e.toString();
                    LOG.log(System.Logger.Level.WARNING, snapshots.stream() + " is waiting for storage: " + e);
                }
                Latches.reached(closed, RETRY);
            }
        }
    }

    private void follow() throws IOException {
        Log open = log == null ? logs.open(snapshots.stream()) : log;
        log = open;
        if (!loaded) {
            SnapshotId start = StateLoader.loadNewest(snapshots, open, machine);
            position = start.position();
            logBytes = start.logBytes();
            halts.end();
            loaded = true;
        }
        try (Log.Reader records = open.read(position);
                Closeable ownReaders = machine::closeReaders) {
            reader = records;
            // The log grows while it is read, so its end is fetched again, up to a fixed number of times.
            for (int round = 0; !live && round < CATCH_UP_ROUNDS; round++) {
                for (long end = open.end(); loaded && position < end && closed.getCount() > 0; ) {
                    apply(records.next(POLL), open);
                }
            }
            if (loaded && !live && closed.getCount() > 0) {
                freshness.caughtUp();
                failure = null;
                live = true;
                machine.caughtUp();
                settled.countDown();
            }
            CompletableFuture<Void> posted = CompletableFuture.completedFuture(null);
            while (loaded && closed.getCount() > 0) {
                apply(records.next(POLL), open);
                freshness.requireLog();
                List<ByteBuffer> wanted = loaded && halt() == null && posted.isDone() ? machine.wanted() : List.of();
                posted = wanted.isEmpty() ? posted : outbox.post(open, wanted);
            }
        } finally {
            reader = null;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
    private void apply(List<Log.Entry> records, Log open) throws IOException {
        for (Log.Entry record : records) {
            CompletableFuture<R> answer = outbox.answerTo(record);
            Runnable reply;
            state.lock();
            try {
                reply = apply(record, open, answer);
                logBytes += record.bytes().remaining();
                position = record.position() + 1;
            } catch (OutOfMemoryError e) {
                // The state may be partly updated, so it must not be written to a snapshot.
                live = false;
                throw e;
            } catch (RuntimeException | Error e) {
                setAside(record.position(), e);
                return;
            } finally {
                state.unlock();
            }
            reply.run();
            lastWarning = "";
        }
    }

    /** Returns what answers the request that sent the record. */
    private Runnable apply(Log.Entry record, Log open, CompletableFuture<R> answer) throws IOException {
        Halts.Halt halt = halts.before(record.position(), logBytes, at -> machine.mends(Outbox.event(record), at));
        if (halt != null) {
            return () -> answer.completeExceptionally(halt.refusal());
        }
        try {
            R result = machine.apply(record.position(), Outbox.event(record), open);
            halts.end();
            return () -> answer.complete(result);
        } catch (Refusal refusal) {
            return () -> answer.completeExceptionally(refusal);
        } catch (BadStateException e) {
            throw new BadStateException("record " + record.position() + " of " + logs.describe(snapshots.stream())
                    + " cannot be applied: " + e.getMessage());
        }
    }

    /** A state that has failed in the middle of a record is loaded anew, up to that record. */
    private void setAside(long record, Throwable cause) {
        LOG.log(System.Logger.Level.ERROR, snapshots.stream() + " could not apply record " + record, cause);
        machine.setAside();
        live = false;
        loaded = false;
        halts.failed(record, cause);
        outbox.abandon("a record could not be applied");
    }

    /**
     * Discards the state after a failure. A state that was live is reloaded at once, because it may only have fallen
     * behind the pruning of the log.
     */
    private void discardState(Throwable cause) {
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
                snapshots.stream() + " cannot go on: " + reason,
                cause instanceof BadStateException ? null : cause);
        remedy = Repairs.adviceFor(cause);
        failure = reason;
        outbox.abandon(reason);
        settled.countDown();
        if (!wasLive) {
            Repairs.await(snapshots, log, closed);
        }
    }

    /** Asks the writer to stop. It is never interrupted, since that would close any file that it was using. */
    public void stop() {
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
