package dev.regretless.server.wire;

import dev.regretless.replica.SnapshotId;
import java.time.Instant;

/** A kept snapshot. */
public record SnapshotView(String id, long version, Instant createdAt) {
    public static SnapshotView of(SnapshotId id) {
        return new SnapshotView(id.name(), id.version(), Instant.ofEpochMilli(id.createdAt()));
    }
}
