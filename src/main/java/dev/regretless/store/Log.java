package dev.regretless.store;

import dev.regretless.state.BadStateException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One ordered, durable sequence of records, numbered from 0. All methods may be called from any thread. */
public interface Log extends Closeable {
    /** A record and its place. */
    record Entry(long position, ByteBuffer bytes) {}

    /** Reads records in order, for one thread. */
    interface Reader extends Closeable {
        /**
         * The next durable records, or none. It waits no longer than {@code wait} for some.
         *
         * @throws BadStateException at damage, or where records are missing
         */
        List<Entry> next(Duration wait) throws IOException;

        /** How many records are known to lie ahead. It asks nobody. */
        long lag();

        /** Asks a {@link #next} that is waiting to return now. Any thread may call it. */
        void wake();
    }

    /**
     * Adds a record, whole or not at all. The future completes once the record would survive a power cut, and no reader
     * sees it sooner. If the future fails, the record may still be in the log. The call may block for one commit.
     */
    CompletableFuture<Void> append(byte[] record);

    Reader read(long from) throws IOException;

    /** The first position that is still kept. */
    long start() throws IOException;

    /** The position that the next record will get. */
    long end() throws IOException;

    /** Says that a snapshot is about to cover what is here, so that the log may begin a new file. */
    default void seal() throws IOException {}

    /** Frees records before the position, or as many of them as is handy. */
    void dropBefore(long position) throws IOException;
}
