package dev.regretless.model;

import dev.regretless.feature.FieldNames;
import dev.regretless.join.JoinStatus;
import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.Tally;
import dev.regretless.predict.ModelSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model between two events. Any thread may hold one.
 *
 * @param warm whether the serving learner has learned enough to bid on
 * @param logFrom the position from which the log holds rows of pending impressions, or {@link Long#MAX_VALUE}
 * @param time the wall-clock time up to which click windows have been counted
 * @param labelOrder null at format level 1, which cannot store that meter
 * @param interactions those of the serving learner, or null if it does not look for any
 * @param tableBytes what the memory cap bounds, for the serving learner and each challenger
 * @param otherBytes remembered event ids and idempotency keys, the names of fields, meters and matrices
 */
public record ModelStatus(
        long version,
        long time,
        ModelSettings settings,
        boolean frozen,
        boolean warm,
        long logFrom,
        Tally tally,
        LabelOrder.@Nullable Status labelOrder,
        JoinStatus join,
        List<ChallengerStatus> challengers,
        FieldNames fieldNames,
        @Nullable NamedInteractions interactions,
        long features,
        long evictions,
        long tableBytes,
        long otherBytes) {
    /** What the model's tables may grow to. Each challenger has a cap of its own. */
    public long reservedBytes() {
        return settings.memoryBytes() * (1 + challengers.size());
    }

    public long memoryBytes() {
        return tableBytes + otherBytes + join.bytes();
    }
}
