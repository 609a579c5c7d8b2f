package dev.regretless.format.row;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureSorter;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.util.List;

/** Reads examples one at a time. Their features come unsorted: {@link ValidatingRowReader} finishes them. */
public interface RowReader {
    /**
     * Reads the next row into a cleared example, and returns false at the end.
     *
     * @throws InvalidInputException for a bad row, after which reading may go on with the next
     * @throws UnreadableInputException if the rest cannot be read either
     */
    boolean next(Example into) throws IOException;

    /** Returns the error with the number of the row that was read last. */
    InvalidInputException locate(InvalidInputException fault);

    /** What may have been misread so far. */
    default List<String> warnings() {
        return List.of();
    }

    /** Whether a repeated word is a count. See {@link FeatureSorter#sort}. */
    default boolean countsAreLinear() {
        return false;
    }
}
