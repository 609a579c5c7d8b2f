package dev.regretless.log;

import dev.regretless.state.BadStateException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One ordered, durable sequence of records, numbered from 0. All methods may be called from any thread. */
public interface Log extends Closeable {
    /** A record and its position in the log. */
    record Entry(long position, ByteBuffer bytes) {}

    /** Reads records in order. Only {@link #lag} and {@link #wake} may be called from another thread. */
    interface Reader extends Closeable {
        /**
         * Returns the next durable records, or an empty list if none arrive within {@code wait}.
         *
         * @throws BadStateException if records are damaged or missing
         */
        List<Entry> next(Duration wait) throws IOException;

        /** Returns how many records are known to be unread, without any I/O. */
        long lag();

        /** Asks a {@link #next} that is waiting to return now. Any thread may call it. */
        void wake();
    }

    /**
     * Appends a record atomically. The future completes once the record would survive a power cut, and no reader sees
     * it sooner. If the future fails, the record may still be in the log. The call may block for one commit.
     */
    CompletableFuture<Void> append(byte[] record);

    Reader read(long from) throws IOException;

    /** The first position that is still kept. */
    long start() throws IOException;

    /** The position that the next record will get. */
    long end() throws IOException;

    /** Like {@link #end}, without waiting. It fails with a {@link BadStateException} if the log has gone for good. */
    default CompletableFuture<Long> askEnd() {
        try {
            return CompletableFuture.completedFuture(end());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Tells this log from any that is made under its name later. It is empty where only this service makes logs. */
    default String identity() throws IOException {
        return "";
    }

    /** Signals that a snapshot is about to cover the current records, so the log may start a new file. */
    default void seal() throws IOException {}

    /** Deletes records before the position. An implementation may keep some, such as those that share a file. */
    void dropBefore(long position) throws IOException;
}
