package dev.regretless.service.view;

import dev.regretless.log.replica.SnapshotId;
import java.time.Instant;
import java.util.Map;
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

    /** {@code keptUntil} has a time in epoch milliseconds for each snapshot that thinning spares. */
    public static SnapshotView of(SnapshotId id, Map<SnapshotId, Long> keptUntil) {
        Long until = keptUntil.get(id);
        return new SnapshotView(
                id.name(),
                id.version(),
                Instant.ofEpochMilli(id.createdAt()),
                until == null ? null : Instant.ofEpochMilli(until));
    }
}
