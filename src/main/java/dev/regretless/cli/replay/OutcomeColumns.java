package dev.regretless.cli.replay;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.format.row.Values;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that say when a row's click or conversion came, and what it was worth.
 *
 * @param time if there is one, it gives the label
 */
public record OutcomeColumns(
        @Nullable String time, @Nullable String value) {
    static final OutcomeColumns NONE = new OutcomeColumns(null, null);

    /** Those that are given, in the order in which {@link #read} wants their text. */
    public List<String> names() {
        return Stream.of(time, value).flatMap(Stream::ofNullable).toList();
    }

    /** Gives a row its label and its value, and returns when its outcome came or {@link Example#NO_TIME}. */
    long read(Example row, IntFunction<String> texts, EventTimes times, long horizonMillis) {
        long came = Example.NO_TIME;
        if (time != null) {
            came = texts.apply(0).isEmpty() ? came : times.read(time, texts.apply(0));
            if (came != Example.NO_TIME && came < row.time()) {
                throw new InvalidInputException(time, UserText.quote(texts.apply(0)) + " is before the row's own time");
            }
            came = row.time() != Example.NO_TIME && came - row.time() > horizonMillis ? Example.NO_TIME : came;
            row.setLabel(came != Example.NO_TIME);
        }
        String worth = value == null ? "" : texts.apply(time == null ? 0 : 1);
        if (value != null && row.click() && !row.hasCounts() && !worth.isEmpty()) {
            row.setValue(Values.parse(value, worth));
        }
        return came;
    }
}
