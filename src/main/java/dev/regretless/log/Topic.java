package dev.regretless.log;

import java.io.Closeable;
import java.io.IOException;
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

    /** A failure. Its message may name brokers, so it is for the service's log alone. */
    final class Unavailable extends IOException {
        private static final long serialVersionUID = 1;

        private final Fault fault;

        public Unavailable(Fault fault, @Nullable String message) {
            super(message);
            this.fault = fault;
        }

        public Fault fault() {
            return fault;
        }
    }

    /**
     * A topic at one moment.
     *
     * @param id tells it from any that is made under its name later, or is empty
     * @param ends for each partition, the offset after its last committed message
     */
    record Extent(String id, List<Long> ends) {}

    /** A committed message, with the time of its record, which is negative if it has none. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Message(long offset, long time, byte[] value) {}

    /**
     * What has come from one partition.
     *
     * @param next the offset to go on from. Offsets may have holes.
     * @param atEnd whether no later message is known of
     * @param outOfRange whether the partition does not hold the offset that was asked for
     */
    record Fetch(List<Message> messages, long next, boolean atEnd, boolean outOfRange) {}

    /** Asks the brokers, and waits a few seconds at most. */
    Extent describe() throws Unavailable;

    /** For each partition, the offset of its first message with this time or later, or else its end. */
    List<Long> offsetsAt(long time, Extent extent) throws Unavailable;

    /** The partitions that are this reader's at present. It has none before {@link #describe} has succeeded. */
    Set<Integer> assigned();

    /**
     * Returns at once with what has come, by partition. It must be called every few seconds, even for nothing.
     *
     * @param wanted partitions of this reader's, each with the offset to read from
     */
    Map<Integer, Fetch> poll(Map<Integer, Long> wanted) throws Unavailable;

    /** Tells the brokers how far partitions have been read, for other tools to see. It neither waits nor fails. */
    void commit(Map<Integer, Long> offsets);

    @Override
    void close();
}
