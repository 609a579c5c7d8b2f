package dev.regretless.measure.field;

import dev.regretless.feature.FieldKind;

/**
 * How one field comes in predictions and in learning.
 *
 * @param askedShare the share of the sampled predictions that had it, and {@code learnedShare} that of the examples
 */
public record FieldReport(
        String name,
        FieldKind kind,
        Status status,
        double askedShare,
        FieldUse asked,
        double learnedShare,
        FieldUse learned) {
    /** What is wrong with a field, if anything. */
    public enum Status {
        OK("predictions and learning agree on it, as far as the samples show"),
        NEVER_LEARNED("predictions have it, and no example or impression ever had; check its spelling"),
        NOT_LEARNED("predictions have it, and examples and impressions no longer do"),
        NOT_ASKED("it is learned, and predictions do not have it"),
        KIND_CHANGED("it is a number on one side and text on the other, or linear on one side only"),
        UNKNOWN_VALUES(
                "nearly all its values in predictions are unknown, and those in learning are not; check their format"),
        NEVER_SEEN("a cross or a segment names it, and it has never been learned or is ignored");

        private final String reason;

        Status(String reason) {
            this.reason = reason;
        }

        public String reason() {
            return reason;
        }
    }

    public boolean isFlagged() {
        return status != Status.OK;
    }
}
