package dev.regretless.format.row;

import dev.regretless.feature.Field;
import dev.regretless.input.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of a table that hold counts in place of a label. */
public record CountColumns(String clicks, String impressions) {
    /** Those that a table with no label column is read by, if it has both. */
    public static final CountColumns USUAL = new CountColumns(Counts.CLICKS, Counts.IMPRESSIONS);

    /** Checks a caller's options, and returns null if they name no such columns. */
    public static @Nullable CountColumns of(
            @Nullable String clicks, @Nullable String impressions, @Nullable String label) {
        if (clicks == null && impressions == null) {
            return null;
        } else if (clicks == null || impressions == null) {
            throw new InvalidInputException("the options clicks and impressions go together");
        } else if (label != null) {
            throw new InvalidInputException("the options clicks and impressions replace the option label");
        } else if (Field.fold(clicks).equals(Field.fold(impressions))) {
            throw new InvalidInputException("the options clicks and impressions name the same column");
        }
        return new CountColumns(clicks, impressions);
    }

    public boolean areAmong(List<String> names) {
        return names.stream()
                .map(Field::fold)
                .toList()
                .containsAll(List.of(Field.fold(clicks), Field.fold(impressions)));
    }
}
