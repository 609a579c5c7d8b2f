package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;

/**
 * A run of minutes that differ from those before them.
 *
 * @param usual the minutes that it was compared with
 * @param ongoing whether it reaches to the latest examples
 * @param undone whether all its minutes have been undone
 */
public record Anomaly(Kind kind, Period period, ScoreSums usual, boolean ongoing, boolean undone) {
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
