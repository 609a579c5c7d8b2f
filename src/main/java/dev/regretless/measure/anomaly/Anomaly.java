package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;

/**
 * A run of minutes that differ from those before them.
 *
 * @param usual the minutes that it was compared with
 * @param ongoing whether it reaches to the latest examples
 * @param accepted whether it is a fall that an operator has called real
 * @param undoneShare the share of its events that the model does not have
 */
public record Anomaly(
        Kind kind, Period period, ScoreSums usual, boolean ongoing, boolean accepted, double undoneShare) {
    /** Its edges are known to a second or two, so an undo that is as exact may leave a little of it. */
    private static final double NEARLY_ALL = 0.95;

    public boolean undone() {
        return undoneShare >= NEARLY_ALL;
    }

    /** How the minutes differ. */
    public enum Kind {
        /** The click rate is over one and a half times the usual one. */
        CLICKS_UP,
        /** It is under two thirds of it. */
        CLICKS_DOWN,
        /** The model has lost over two thirds of its usual lead on a constant rate. */
        LOSS_UP,
        /** Impressions were dropped, because their clicks were missing. Nothing wrong has been learned. */
        CLICKS_MISSING
    }
}
