package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.measure.Score;

/** Watches what a model does with its rows, and changes nothing in it. The model's writer calls it. */
public interface RowObserver {
    RowObserver NONE = new RowObserver() {};

    /**
     * An event is about to be applied.
     *
     * @param time the latest on any running clock, in epoch milliseconds
     * @param before the model as it is before the event
     * @param impressions how many the join has numbered so far
     */
    default void begin(long time, ModelStatus before, long impressions) {}

    /** An example or impression has been accepted. */
    default void arrived(Example row) {}

    /** An example has no label, or its id has come before. The rows before it have been {@link #scored}. */
    default void passedOver(Example row) {}

    /**
     * A row has its label, and the meters have counted it with this score.
     *
     * @param key its version, or else −1 minus the join's number for the impression
     */
    default void scored(Example row, double otherWeight, Score score, long key) {}
}
