package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** Joins clicks to impressions by id. Each format level has one implementation. For the model's writer. */
public interface Join {
    /** Takes each impression that is ready to be learned. */
    interface Sink {
        /**
         * Takes one impression.
         *
         * @param impression has its label, and the weight that it has if it was clicked
         * @param otherWeight the weight that it has if it was not
         * @param key is the same for this impression in every history of the model, and no other row has it
         */
        void accept(Example impression, double otherWeight, long key, boolean scoreOnly);
    }

    /** Takes new settings. */
    void configure(JoinSettings changed);

    /** Takes how far the sources have been read. It is not stored, so it must be told again after {@link #read}. */
    default void setSourceMarks(SourceMarks marks) {}

    /** Returns false for a repeat. */
    boolean addImpression(Example impression, Arrival arrival, Handling handling);

    /** Returns false for a repeat. */
    boolean addClick(Example click, Arrival arrival);

    /** Watches the click rate of examples that came with their labels. A non-click weighs {@code otherWeight}. */
    void observeLabels(Example row, double otherWeight, double probability, long wallTime);

    /**
     * Gives the sink the impressions that are ready, about {@code quota} at most.
     *
     * @throws UncheckedIOException if the log cannot be read. The same call may then be made again, and ends in the
     *     state that an undisturbed one would have.
     */
    void advance(long now, long quota, RowLog log, Sink sink);

    JoinStatus status();

    /** How many impressions it has numbered. It is 0 where their keys are their versions. */
    default long numbered() {
        return 0;
    }

    void write(StateSink out);

    void read(StateReader in) throws IOException;

    /**
     * The position from which the log holds rows of pending impressions, or {@link Long#MAX_VALUE} if it holds none.
     */
    default long logFrom() {
        return Long.MAX_VALUE;
    }

    /** For a state that has come from another log: pending impressions that did not bring their rows are dropped. */
    default void leaveLog() {}

    /**
     * Writes the sections that say where the rows are, unless {@link #write} includes the rows. They end a snapshot,
     * and no checksum covers them.
     */
    default void writeRows(StateSink out) {}

    default void readRows(StateReader in) throws IOException {}
}
