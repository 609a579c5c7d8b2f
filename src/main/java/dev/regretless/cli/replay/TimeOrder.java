package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.format.row.RowReader;
import dev.regretless.input.InvalidInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that rows come in the order of their times. */
final class TimeOrder {

    private final @Nullable Duration delay;
    private long first = Example.NO_TIME;
    private long latest = Example.NO_TIME;
    private long late;
    private long largestLag;
    private String firstLate = "";

    /** With a delay, a row without a time is refused. */
    TimeOrder(@Nullable Duration delay) {
        this.delay = delay;
    }

    void add(Example row, RowReader from) {
        if (row.time() == Example.NO_TIME) {
            if (delay != null) {
                throw from.locate(new InvalidInputException(
                        "it has no time, which --delay and --outcome-time need; name its column with --time"));
            }
            return;
        }
        if (row.time() < latest) {
            firstLate = late++ == 0
                    ? from.locate(new InvalidInputException("")).getMessage().replace(": ", "")
                    : firstLate;
            largestLag = Math.max(largestLag, latest - row.time());
        }
        first = first == Example.NO_TIME ? row.time() : first;
        latest = Math.max(latest, row.time());
    }

    List<String> warnings() {
        var warnings = new ArrayList<String>();
        if (late > 0) {
            warnings.add(
                    late + " rows are out of the order of time, by up to " + Durations.show(largestLag) + ", first at "
                            + firstLate
                            + ". They are taken in the file's order, so the figures are not those of a live"
                            + " run; sort the file by time");
        }
        if (delay != null && latest - first < delay.toMillis()) {
            warnings.add("the rows span less time than the delay, so each was scored before any was learned");
        }
        return warnings;
    }
}
