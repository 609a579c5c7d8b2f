package dev.regretless.log.replica;

import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Deterministic state that a {@link Replica} feeds. The replica never calls two of these methods at once. */
public interface StateMachine<R> {
    /** Resets to the state before the first record. Returns false if the stream began from a snapshot and has none. */
    boolean begin();

    /** Reads what {@link #write} wrote, and returns an action that replaces the current state with it. */
    Runnable parse(StateReader in) throws IOException;

    /** Releases a failed state, to free memory for the one that is loaded next. */
    default void discard() {}

    /** The same for a state that has failed in the middle of a record. It may serve on until {@link #caughtUp}. */
    default void setAside() {
        discard();
    }

    /** Whether a state that has halted before the record at {@code haltedAt} can go on from this event. */
    default boolean mends(ByteBuffer event, long haltedAt) {
        return false;
    }

    /** The level to which its log has been raised. Below the newest, pods of the release before may share the log. */
    FormatLevel level();

    void write(StateSink out);

    /**
     * Applies a record, and returns the result for the request that sent it.
     *
     * @throws Refusal as the answer; the record counts as applied
     * @throws IOException unless it is a {@link BadStateException}, the record comes again, and must then lead to the
     *     state that it would have led to at once
     */
    R apply(long position, ByteBuffer event, Log log) throws IOException;

    /** Signals that the state has caught up with the log, so later records are live traffic and not replay. */
    void caughtUp();

    /**
     * Returns an event that the state needs appended now, or an empty list. Once the state has caught up, this is
     * polled at least ten times a second.
     */
    default List<ByteBuffer> wanted() {
        return List.of();
    }

    long version();

    /** Returns a time that is no earlier than that of any event applied so far. */
    long latestTime();

    /** The first applied record that the state will read again, or {@link Long#MAX_VALUE}. It is not pruned. */
    default long logFrom() {
        return Long.MAX_VALUE;
    }

    /**
     * A large state is not worth a snapshot before this much log has come since the last, unless time calls for one.
     */
    default long minLogBetweenSnapshots() {
        return 0;
    }

    /** Lets go of anything that it has open on the log. It may be asked to apply records again afterwards. */
    default void closeReaders() throws IOException {}

    /** No restore can start from a snapshot before this position. */
    default long restoreFloor() {
        return 0;
    }

    /** The position of the latest event that names the snapshot, or −1 if none does. */
    default long positionNaming(RestoreSnapshotId snapshot) {
        return -1;
    }
}
