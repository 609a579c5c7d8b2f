package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;

/**
 * How one value of a segmented field has been doing.
 *
 * @param surprise in nats: the log-likelihood ratio of its recent clicks against its earlier rate or the predictions
 * @param share its part of the field's recent traffic
 * @param since when {@code recent} begins, in epoch milliseconds
 * @param recent its examples since its rate changed, or else those of its last 200 clicks or so
 */
public record SegmentValue(
        String value, Status status, double surprise, double share, long since, ScoreSums recent, ScoreSums earlier) {
    /** What is wrong with a value, if anything. */
    public enum Status {
        OK,
        CLICKS_DOWN,
        CLICKS_UP,
        MISCALIBRATED
    }

    public boolean isFlagged() {
        return status != Status.OK;
    }
}
