package dev.regretless.log.replica;

import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import dev.regretless.threads.Latches;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** What can be done for a state that cannot be recovered from its storage. */
final class Repairs {
    private static final System.Logger LOG = System.getLogger(Repairs.class.getName());
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private Repairs() {}

    static String adviceFor(Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            return "Restart with a larger heap";
        }
        return "If a newer release wrote it, run that release. Otherwise put that back from a backup and restart, or"
                + " download a sound snapshot (with ?rows=false if that fails), delete the model and"
                + " upload the snapshot";
    }

    /**
     * Waits for the storage to change: another replica may store a snapshot that covers the damage, or the log come
     * back.
     */
    static void await(StreamSnapshots snapshots, @Nullable Log log, CountDownLatch closed) {
        try {
            List<SnapshotId> tried = snapshots.listAll();
            boolean hadLog = belongTogether(snapshots, log);
            while (!Latches.reached(closed, RECHECK)
                    && snapshots.listAll().equals(tried)
                    && belongTogether(snapshots, log) == hadLog) {
                LOG.log(System.Logger.Level.DEBUG, snapshots.stream() + " has no new snapshot");
            }
        } catch (IOException e) {
            Latches.reached(closed, RECHECK);
        }
    }

    private static boolean belongTogether(StreamSnapshots snapshots, @Nullable Log log) throws IOException {
        try {
            snapshots.claim(log == null ? "" : log.identity());
            return true;
        } catch (BadStateException e) {
            return false;
        }
    }
}
