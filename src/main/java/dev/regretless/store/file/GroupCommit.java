package dev.regretless.store.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Lets records share a sync. It has no thread: callers take turns, and each commits all that is queued. */
final class GroupCommit {
    private static final int GROUP_BYTES = 4 << 20;

    private final Disk disk;
    private final Queue<Pending> queue = new ConcurrentLinkedQueue<>();
    private final ReentrantLock turns = new ReentrantLock();
    private final Condition turnEnded = turns.newCondition();
    private boolean committing;

    /** Makes records durable, all or none. */
    interface Disk {
        void commit(List<byte[]> records) throws IOException;
    }

    private record Pending(byte[] record, CompletableFuture<Void> durable) {}

    GroupCommit(Disk disk) {
        this.disk = disk;
    }

    /** Returns once the record is durable or has failed. */
    CompletableFuture<Void> append(byte[] record) {
        var pending = new Pending(record, new CompletableFuture<>());
        queue.add(pending);
        while (awaitTurn(pending)) {
            try {
                commitQueued();
            } finally {
                endTurn();
            }
        }
        return pending.durable;
    }

    /** Returns false once another caller has committed the record. Waiting for a lock would outlast the next sync. */
    private boolean awaitTurn(Pending pending) {
        turns.lock();
        try {
            while (committing && !pending.durable.isDone()) {
                turnEnded.awaitUninterruptibly();
            }
            boolean own = !pending.durable.isDone();
            committing |= own;
            return own;
        } finally {
            turns.unlock();
        }
    }

    private void endTurn() {
        turns.lock();
        try {
            committing = false;
            turnEnded.signalAll();
        } finally {
            turns.unlock();
        }
    }

    private void commitQueued() {
        var group = new ArrayList<Pending>();
        for (long bytes = 0; bytes < GROUP_BYTES && !queue.isEmpty(); ) {
            group.add(queue.remove());
            bytes += group.get(group.size() - 1).record.length;
        }
        try {
            disk.commit(group.stream().map(Pending::record).toList());
            group.forEach(pending -> pending.durable.complete(null));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            group.forEach(pending -> pending.durable.completeExceptionally(e));
        }
    }
}
