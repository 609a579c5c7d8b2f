package dev.regretless.cli.replay;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.format.RowReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Checks that rows come in the order of their times. */
final class TimeOrder {
    /** Times before 2001 are more often the digits of a date, a spreadsheet's days, or counted from some start. */
    private static final long RECENT_MILLIS = 1_000_000_000_000L;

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
        var warnings = new ArrayList<String>();
        if (late > 0) {
            warnings.add(
                    late + " rows are out of the order of time, by up to " + Durations.show(largestLag) + ", first at "
                            + firstLate
                            + ". They are taken in the file's order, so later rows have been learned before"
                            + " them; sort the file by time");
        }
        if (latest != Example.NO_TIME && latest < RECENT_MILLIS) {
            warnings.add("the times end at " + Instant.ofEpochMilli(latest)
                    + ", since numbers are read as seconds. If they are dates, write them as 2026-01-31T12:00:00");
        }
        return warnings;
    }
}
