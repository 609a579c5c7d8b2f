package dev.regretless.model;

import dev.regretless.join.JoinStatus;
import dev.regretless.measure.Tally;
import dev.regretless.predict.ModelSettings;
import java.util.List;

/**
 * A model between two events. Any thread may hold one.
 *
 * @param time the wall-clock time up to which click windows have been counted
 * @param tableBytes what the memory cap bounds, for the serving learner and each challenger
 * @param idBytes remembered event ids and idempotency keys
 */
public record ModelStatus(
        long version,
        long time,
        ModelSettings settings,
        boolean frozen,
        Tally tally,
        JoinStatus join,
        List<ChallengerStatus> challengers,
        long features,
        long evictions,
        long tableBytes,
        long idBytes) {
    /** What the model's tables may grow to. Each challenger has a cap of its own. */
    public long reservedBytes() {
        return settings.memoryBytes() * (1 + challengers.size());
    }

    public long memoryBytes() {
        return tableBytes + idBytes + join.bytes();
    }
}
