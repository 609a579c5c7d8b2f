package dev.regretless.engine.restore;

import dev.regretless.measure.RecentLosses;
import org.jspecify.annotations.Nullable;

/**
 * What an undo took out, or would take out in a dry run.
 *
 * @param events how many examples and impressions
 * @param failedRecords how many records of the log go whole, because the model has halted at the first
 * @param afterVersion with {@code throughVersion}, the shortest range that has them all; null if there are none
 * @param recent the log loss on the latest examples that stay, with those events and without
 * @param predictions null if the log has no rows since the snapshot that the undo starts from
 * @param snapshotBefore the id of a snapshot from just before, or null if nothing was changed
 */
public record UndoResult(
        long events,
        long failedRecords,
        @Nullable Long afterVersion,
        @Nullable Long throughVersion,
        RecentLosses.Comparison recent,
        @Nullable PredictionShift predictions,
        boolean dryRun,
        long version,
        @Nullable String snapshotBefore) {
    UndoResult doneAs(Restored done) {
        return new UndoResult(
                events,
                failedRecords,
                afterVersion,
                throughVersion,
                recent,
                predictions,
                false,
                done.version(),
                done.before().name());
    }
}
