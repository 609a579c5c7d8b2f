package dev.regretless.log.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets concurrent appends share one fsync. It has no thread of its own: one caller at a time becomes the leader and
 * commits the queued records for everyone.
 */
final class GroupCommit {
    private static final int GROUP_BYTES = 4 << 20;

    private final Disk disk;
    private final Queue<Pending> queue = new ConcurrentLinkedQueue<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition commitEnded = lock.newCondition();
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
        while (awaitLeadership(pending)) {
            try {
                commitQueued();
            } finally {
                releaseLeadership();
            }
        }
        return pending.durable;
    }

    /**
     * Waits to become the leader, or returns false once another caller has committed the record. With a plain lock, a
     * caller whose record is already durable could be left waiting through the next fsync.
     */
    private boolean awaitLeadership(Pending pending) {
        lock.lock();
        try {
            while (committing && !pending.durable.isDone()) {
                commitEnded.awaitUninterruptibly();
            }
            boolean own = !pending.durable.isDone();
            committing |= own;
            return own;
        } finally {
            lock.unlock();
        }
    }

    private void releaseLeadership() {
        lock.lock();
        try {
            committing = false;
            commitEnded.signalAll();
        } finally {
            lock.unlock();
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
        } catch (IOException | RuntimeException | Error e) {
            group.forEach(pending -> pending.durable.completeExceptionally(e));
        }
    }
}
