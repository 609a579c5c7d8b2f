package dev.regretless.server.wire;

import dev.regretless.engine.restore.Restorer;
import dev.regretless.measure.RecentLosses;
import org.jspecify.annotations.Nullable;

/**
 * What an undo took out, or would take out in a dry run.
 *
 * @param events how many examples and impressions
 */
public record UndoView(long events, Recent recent, boolean dryRun, long version) {
    /** The mean log loss on the latest examples that stay, with the undone events and without. Null if none stay. */
    public record Recent(
            long examples, @Nullable Double with, @Nullable Double without) {}

    public static UndoView of(Restorer.Undone undone) {
        RecentLosses.Comparison recent = undone.recent();
        return new UndoView(
                undone.events(),
                new Recent(recent.examples(), recent.with(), recent.without()),
                undone.dryRun(),
                undone.version());
    }
}
