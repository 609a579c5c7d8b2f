package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;
import org.jspecify.annotations.Nullable;

/**
 * How one value of a segmented field has been doing.
 *
 * @param surprise in nats: the log-likelihood ratio of its recent clicks against its earlier rate or the predictions
 * @param share its part of the field's recent traffic
 * @param since when {@code recent} begins, in epoch milliseconds
 * @param recent its examples since its rate changed, or else those of its last 200 clicks or so
 * @param heldClickShare while impressions are held, the share of their expected clicks that this value's have had
 */
public record SegmentValue(
        String value,
        Status status,
        double surprise,
        double share,
        long since,
        ScoreSums recent,
        ScoreSums earlier,
        @Nullable Double heldClickShare) {
    /** What is wrong with a value, if anything. */
    public enum Status {
        OK,
        CLICKS_DOWN,
        CLICKS_UP,
        MISCALIBRATED
    }

    /** Adds what its held impressions show. */
    public SegmentValue withHeld(double clickShare, boolean isShort) {
        return new SegmentValue(
                value, isShort ? Status.CLICKS_DOWN : status, surprise, share, since, recent, earlier, clickShare);
    }

    public boolean isFlagged() {
        return status != Status.OK;
    }
}
