package dev.regretless.service.view;

import dev.regretless.engine.restore.PredictionShift;
import dev.regretless.engine.restore.Restorer;
import dev.regretless.measure.RecentLosses;
import org.jspecify.annotations.Nullable;

/**
 * What an undo took out, or would take out in a dry run.
 *
 * @param events how many examples and impressions
 * @param afterVersion with {@code throughVersion}, the shortest range that has them all; null if there are none
 */
public record UndoView(
        long events,
        @Nullable Long afterVersion,
        @Nullable Long throughVersion,
        Recent recent,
        @Nullable Predictions predictions,
        boolean dryRun,
        long version) {
    /** The mean log loss on the latest examples that stay, with the undone events and without. Null if none stay. */
    public record Recent(
            long examples, @Nullable Double with, @Nullable Double without) {}

    /** The mean probability for the latest rows, with the undone events and without, and how far each moves. */
    public record Predictions(long rows, double with, double without, double meanChange, double largestChange) {}

    public static UndoView of(Restorer.Undone undone) {
        RecentLosses.Comparison recent = undone.recent();
        PredictionShift shift = undone.predictions();
        boolean any = undone.events() > 0;
        return new UndoView(
                undone.events(),
                any ? undone.versions().after() : null,
                any ? undone.versions().through() : null,
                new Recent(recent.examples(), recent.with(), recent.without()),
                shift == null
                        ? null
                        : new Predictions(
                                shift.rows(), shift.with(), shift.without(), shift.meanChange(), shift.largestChange()),
                undone.dryRun(),
                undone.version());
    }
}
