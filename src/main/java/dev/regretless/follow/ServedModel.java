package dev.regretless.follow;

import dev.regretless.measure.field.AskedFields;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;

/** A model that this process can score with and that others can follow, whether it learns here or is a copy. */
public interface ServedModel {
    String name();

    /**
     * Returns the state to score one request with. It takes no lock.
     *
     * @throws Refusal if the model cannot serve now
     */
    ServingState acquire();

    /** Refuses if the model is loading or has failed. */
    default void requireServing() {
        acquire().close();
    }

    AskedFields askedFields();

    /** The count in this process, which can be read while the model cannot serve. */
    UndefinedLogits undefinedLogits();

    WeightsFeed feed();

    /** Whether this process could hold so many more bytes for it, within its budget. */
    boolean hasRoomFor(long bytes);

    /** Counts a change in the heap that others hold for it, such as its catalogs, as part of its own. */
    void addCachedBytes(long change);

    /** Whether a follower's cursor is from this very model, and not from another of its name. */
    boolean isOriginOf(Cursor cursor);
}
