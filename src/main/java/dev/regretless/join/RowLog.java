package dev.regretless.join;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.state.BadStateException;
import java.io.IOException;

/** The model's log, from which the features of pending impressions are read again when they are learned. */
public interface RowLog {
    /** For a model that is fed from no log, and therefore keeps its rows itself. */
    RowLog NONE = from -> {
        throw new BadStateException("its pending impressions are in a log that is not here");
    };

    /** One record's impressions, those that were refused as repeats included. */
    record Rows(long position, ExampleBatch batch) {}

    /** Returns the first record of impressions at or after a position. The caller knows that there is one. */
    Rows next(long from) throws IOException;
}
