package dev.regretless.log;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Somebody else's topic of messages in numbered partitions, as one reader sees it. For one thread. */
public interface Topic extends Closeable {
    /** Opens topics, with no I/O. */
    interface Connection {
        /** Readers that name the same group share the topic's partitions. */
        Topic open(String topic, String group);
    }

    /** Why a topic cannot be read. */
    enum Fault {
        UNKNOWN_CONNECTION,
        UNREACHABLE,
        MISSING_TOPIC,
        DENIED
    }

    /** A failure. Its message may name brokers, so it is for the service's log alone. Its hint may be shown. */
    final class Unavailable extends IOException {
        private static final long serialVersionUID = 1;

        private final Fault fault;
        private final String hint;

        public Unavailable(Fault fault, String hint, @Nullable String message) {
            super(message);
            this.hint = hint;
            this.fault = fault;
        }

        public String hint() {
            return hint;
        }

        public Fault fault() {
            return fault;
        }
    }

    /**
     * A topic at one moment.
     *
     * @param id tells it from any that is made under its name later, or is empty
     * @param ends for each partition, the offset after its last message, even one of an open transaction
     * @param stableEnds the same, but before any open transaction. Nothing later can be read yet.
     */
    record Extent(String id, List<Long> ends, List<Long> stableEnds) {}

    /** A committed message, with the time of its record, which is negative if it has none. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Message(long offset, long time, byte[] value) {}

    /**
     * What has come from one partition.
     *
     * @param next the offset to go on from. Offsets may have holes. If the log was truncated, where that
     * happened, and if the offset is out of range otherwise, {@link #UNKNOWN}.
     * @param atEnd whether no later message is known of
     * @param outOfRange whether the partition does not hold the offset that was asked for, or no longer what led up to
     *     it
     */
    record Fetch(List<Message> messages, long next, boolean atEnd, boolean outOfRange) {
        public static final long UNKNOWN = Long.MAX_VALUE;
    }

    /** Asks the brokers, and waits a few seconds at most. */
    Extent describe() throws Unavailable;

    /** For each partition, the offset of its first message with this time or later, or else its end. */
    List<Long> offsetsAt(long time, Extent extent) throws Unavailable;

    /** The partitions that are this reader's at present. It has none before {@link #describe} has succeeded. */
    Set<Integer> assigned();

    /**
     * Returns what has come, by partition. It must be called every few seconds, even for nothing.
     *
     * @param wanted partitions of this reader's, each with the offset to read from
     * @param wait how long it may wait if nothing has come
     */
    Map<Integer, Fetch> poll(Map<Integer, Long> wanted, Duration wait) throws Unavailable;

    /** Tells the brokers how far partitions have been read, for other tools to see. It neither waits nor fails. */
    void commit(Map<Integer, Long> offsets);

    @Override
    void close();
}
