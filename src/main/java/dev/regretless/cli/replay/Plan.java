package dev.regretless.cli.replay;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a replay is to do. The <em>judged</em> rows are those of {@code test} if there are any, and else those of {@code
 * training}. Predictions, the baseline and the breakdown are about them.
 *
 * @param noLabel whether the judged files lack the label's column
 * @param delay how long after its time each row is learned, or null if that is at once
 * @param baseline the column that has another model's probabilities, if any
 * @param by the field that the figures are broken down by, if any
 * @param choices how the rows were chosen, if the model's own choices are to be judged
 * @param align whether predictions have an empty line for each row that has none
 * @param explained whether some rows are kept, to tell which fields matter
 */
public record Plan(
        List<InputFile> training,
        List<InputFile> test,
        boolean noLabel,
        @Nullable Duration delay,
        @Nullable String baseline,
        @Nullable String by,
        @Nullable Choices choices,
        boolean align,
        boolean explained) {
    /** The column that has each row's propensity, and the field whose value was chosen with it. */
    public record Choices(String propensity, String action) {}

    boolean hasTest() {
        return !test.isEmpty();
    }
}
