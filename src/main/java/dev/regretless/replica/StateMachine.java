package dev.regretless.replica;

import dev.regretless.error.Refusal;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.store.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Deterministic state that a {@link LogFollower} feeds. The journal never calls two of these methods at once. */
public interface StateMachine<R> {
    /** Becomes the state before the first record, or returns false if it began from a snapshot. */
    boolean begin();

    /** Reads what {@link #write} wrote. The state is replaced only when the result is run. */
    Runnable parse(StateReader in) throws IOException;

    /** Lets go of a state that has failed, to make room for the one that is loaded next. */
    default void discard() {}

    /** The level at which {@link #write} must be stored. */
    FormatLevel level();

    void write(StateSink out);

    /**
     * Applies a record and returns the answer for whoever sent it.
     *
     * @throws Refusal as the answer; the record counts as applied
     * @throws IOException if nothing was changed; unless it is a {@link BadStateException}, the record comes again
     */
    R apply(long position, ByteBuffer event, Log log) throws IOException;

    /** Says that the state has caught up with the log. From here on, records are news. */
    void caughtUp();

    /**
     * An event that the state wants sent now, if any. Once it has caught up, it is asked ten times
     * a second or more.
     */
    default List<ByteBuffer> wanted() {
        return List.of();
    }

    long version();

    /** No event so far has a later time. */
    long latestTime();

    /** No restore can start from a snapshot before this position. */
    default long restoreFloor() {
        return 0;
    }

    /** The position of the latest event that names the snapshot, or −1 if none does. */
    default long positionNaming(RestoreSnapshotId snapshot) {
        return -1;
    }
}
