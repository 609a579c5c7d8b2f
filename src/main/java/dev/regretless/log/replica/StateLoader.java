package dev.regretless.log.replica;

import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Chooses and loads the state from which replay of a log starts. */
final class StateLoader {
    private static final System.Logger LOG = System.getLogger(StateLoader.class.getName());

    private StateLoader() {}

    /**
     * Loads the newest valid snapshot into the machine, or else its empty state, and returns which one it loaded.
     *
     * @throws BadStateException if the log is another than it was, ends before the newest snapshot, or starts after
     *     every valid state
     */
    static SnapshotId loadNewest(StreamSnapshots snapshots, Log log, StateMachine<?> machine) throws IOException {
        snapshots.claim(log.identity());
        List<SnapshotId> newestFirst = new ArrayList<>(snapshots.listAll());
        Collections.reverse(newestFirst);
        if (!newestFirst.isEmpty() && newestFirst.get(0).position() > log.end()) {
            throw new BadStateException("there is a gap: the log ends at record " + log.end() + ", before "
                    + snapshots.describe(newestFirst.get(0).name()));
        }
        var faults = new StringBuilder();
        long start = log.start();
        for (SnapshotId snapshot : newestFirst) {
            try {
                if (snapshot.logFrom() >= start) {
                    snapshots
                            .load(snapshot.name(), snapshot.position(), machine::parse)
                            .run();
                    return snapshot;
                }
            } catch (BadStateException e) {
                LOG.log(System.Logger.Level.WARNING, "Trying an older state, since " + e.getMessage());
                faults.append(e.getMessage()).append("; ");
            }
        }
        StateReader.require(
                start == 0 && machine.begin(),
                faults + "there is a gap: the log of " + snapshots.stream() + " starts at record " + start
                        + ", and no sound snapshot in " + snapshots.describe("") + " reaches it");
        return SnapshotId.EMPTY;
    }
}
