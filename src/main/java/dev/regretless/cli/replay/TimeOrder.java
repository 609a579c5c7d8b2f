package dev.regretless.cli.replay;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.format.RowReader;
import java.util.List;

/** Checks that rows come in the order of their times. */
final class TimeOrder {

    private final boolean required;
    private long latest = Example.NO_TIME;
    private long late;
    private long largestLag;
    private String firstLate = "";

    /** Takes whether a row without a time is refused. */
    TimeOrder(boolean required) {
        this.required = required;
    }

    void add(Example row, RowReader from) {
        if (row.time() == Example.NO_TIME) {
            if (required) {
                throw from.locate(
                        new InvalidInputException("it has no time, which --delay needs; name its column with --time"));
            }
            return;
        }
        if (row.time() < latest) {
            firstLate = late++ == 0
                    ? from.locate(new InvalidInputException("")).getMessage().replace(": ", "")
                    : firstLate;
            largestLag = Math.max(largestLag, latest - row.time());
        }
        latest = Math.max(latest, row.time());
    }

    List<String> warnings() {
        return late == 0
                ? List.of()
                : List.of(late + " rows are out of the order of time, by up to " + Durations.show(largestLag)
                        + ", first at "
                        + firstLate
                        + ". They are taken in the file's order, so later rows have been learned before"
                        + " them; sort the file by time");
    }
}
