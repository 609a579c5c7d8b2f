package dev.regretless.engine;

import dev.regretless.engine.restore.SnapshotDownload;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.replica.Checkpoints;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StreamSnapshots;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A model's snapshots, as an operator takes, lists and downloads them. */
public final class KeptSnapshots {
    private final Replica<?> replica;
    private final StreamSnapshots snapshots;
    private final Checkpoints checkpoints;
    private final Retention retention;

    KeptSnapshots(Replica<?> replica, StreamSnapshots snapshots, Checkpoints checkpoints, Retention retention) {
        this.replica = replica;
        this.snapshots = snapshots;
        this.checkpoints = checkpoints;
        this.retention = retention;
    }

    public SnapshotId take() throws IOException {
        SnapshotId taken = checkpoints.take();
        checkpoints.prune();
        return taken;
    }

    /** Takes a snapshot that thinning spares, for an operator who may want to roll back to it. */
    public SnapshotId keep() throws IOException {
        SnapshotId taken = checkpoints.keep();
        checkpoints.prune();
        return taken;
    }

    /** Returns until when each snapshot that thinning spares is kept, in epoch milliseconds. */
    public Map<SnapshotId, Long> keptUntil() throws IOException {
        return retention.spared(snapshots.marked()).stream()
                .collect(Collectors.toMap(
                        id -> id, id -> id.createdAt() + retention.age().toMillis()));
    }

    /** The kept snapshots, oldest first. This and {@link #download} work for a model that cannot serve, too. */
    public List<SnapshotId> list() throws IOException {
        return snapshots.list();
    }

    public SnapshotDownload download(String snapshot, boolean withRows) throws IOException {
        SnapshotId id = SnapshotId.parse(snapshot).orElseThrow(() -> SnapshotId.notFound(snapshot));
        Closeable hold = checkpoints.hold();
        try {
            Log log = withRows ? logWithRows(id) : null;
            return new SnapshotDownload(snapshots.open(id.name()), id, log, hold);
        } catch (IOException | RuntimeException e) {
            hold.close();
            if (e instanceof NoSuchFileException) {
                throw SnapshotId.notFound(snapshot);
            }
            throw e;
        }
    }

    /** Returns null if the snapshot has no rows there. */
    private @Nullable Log logWithRows(SnapshotId id) throws IOException {
        Log log = id.logFrom() < id.position() ? replica.logOfAnyState() : null;
        if (log != null && id.logFrom() < log.start() && snapshots.listAll().contains(id)) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the log no longer holds this snapshot's pending impressions; add ?rows=false to leave them out");
        }
        return log;
    }
}
