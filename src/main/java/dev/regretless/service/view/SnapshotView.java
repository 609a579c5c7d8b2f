package dev.regretless.service.view;

import dev.regretless.log.replica.SnapshotId;
import dev.regretless.service.SnapshotService;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A kept snapshot.
 *
 * @param keptUntil null if it may be pruned at any time
 */
public record SnapshotView(
        String id,
        long version,
        Instant createdAt,
        @Nullable Instant keptUntil) {
    public static SnapshotView of(SnapshotService.Kept kept) {
        SnapshotId id = kept.id();
        Long until = kept.keptUntil();
        return new SnapshotView(
                id.name(),
                id.version(),
                Instant.ofEpochMilli(id.createdAt()),
                until == null ? null : Instant.ofEpochMilli(until));
    }
}
