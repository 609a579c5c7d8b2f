package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drops the features that have not been learned for {@code features.maxAge}. A table knows in which of its rows each
 * feature was last seen. So time is cut into periods, and it is enough to remember how many rows each table had had by
 * the end of each.
 *
 * <p>Time is told by two clocks: that of the log, so that a quiet model forgets too, and that of the rows, so that a
 * backfill ages as live traffic would. A period expires by either. Neither counts while the model is frozen, because no
 * feature can be seen then.
 */
final class Expiry {
    private static final int PERIODS = 16;

    /** Both clocks end periods, and those from before a change of the setting remain. */
    private static final int MAX_PERIODS = 4 * PERIODS;

    private final Deque<Period> periods = new ArrayDeque<>();
    private long maxAge;

    /** The latest time that each clock has shown. */
    private Times shown = new Times(Example.NO_TIME, Example.NO_TIME);

    /** The milliseconds that each clock has counted. The other times here are on this scale. */
    private Times counted = new Times(0, 0);

    /** When the first row of the open period came, or null while it has none. */
    private @Nullable Times opened;

    private Times lastRow = counted;

    private record Times(long log, long rows) {
        long since(Times earlier) {
            return Math.max(log - earlier.log, rows - earlier.rows);
        }

        void write(StateSink out) {
            out.putTime(log);
            out.putTime(rows);
        }

        static Times read(StateReader in) throws IOException {
            return new Times(in.getLong(), in.getLong());
        }
    }

    /** A period that has ended, with the time of its last row and each table's clock after it. */
    private record Period(Times lastRow, List<Long> clocks) {}

    /** Takes the setting, which is 0 for none. Features from before there was one count as seen now. */
    void configure(long maxAgeMillis) {
        if (maxAge == 0 || maxAgeMillis == 0) {
            periods.clear();
            shown = new Times(Example.NO_TIME, Example.NO_TIME);
            counted = new Times(0, 0);
            lastRow = counted;
            opened = maxAgeMillis == 0 ? null : counted;
        }
        maxAge = maxAgeMillis;
    }

    /** Moves the clocks on, and drops what has expired. Either time may be {@link Example#NO_TIME}. */
    void pass(long logTime, long rowTime, boolean frozen, Pipeline pipeline) {
        if (maxAge == 0) {
            return;
        }
        if (!frozen) {
            counted = new Times(counted.log + step(shown.log, logTime), counted.rows + step(shown.rows, rowTime));
        }
        // The log's time is taken as it is, since it goes back when a pod's clock has been corrected.
        shown = new Times(logTime, frozen ? Example.NO_TIME : Math.max(shown.rows, rowTime));
        if (opened != null && counted.since(opened) >= maxAge / PERIODS) {
            pipeline.learner().settle();
            if (periods.size() == MAX_PERIODS) {
                periods.removeLast();
            }
            periods.add(new Period(
                    lastRow, pipeline.tables().stream().map(FeatureTable::clock).toList()));
            opened = null;
        }
        Period expired = null;
        while (!periods.isEmpty() && counted.since(periods.getFirst().lastRow) >= maxAge) {
            expired = periods.removeFirst();
        }
        if (expired != null) {
            // The table of scaled fields comes last, and may have come or gone since.
            List<FeatureTable> tables = pipeline.tables();
            for (int t = 0; t < Math.min(tables.size(), expired.clocks.size()); t++) {
                tables.get(t).dropUnseenSince(expired.clocks.get(t));
            }
        }
    }

    private static long step(long from, long to) {
        return from == Example.NO_TIME ? 0 : Math.max(0, to - from);
    }

    /** Notes that a row is about to reach the tables. */
    void addRow() {
        if (maxAge > 0) {
            opened = opened == null ? counted : opened;
            lastRow = counted;
        }
    }

    /** Returns the log's time at which something will expire if no row comes, or {@link Long#MAX_VALUE}. */
    long due() {
        if (periods.isEmpty() && opened == null) {
            return Long.MAX_VALUE;
        }
        return shown.log + (periods.isEmpty() ? lastRow : periods.getFirst().lastRow).log + maxAge - counted.log;
    }

    void write(StateSink out) {
        out.putBoolean(opened != null);
        Stream.of(shown, counted, lastRow, opened == null ? lastRow : opened).forEach(times -> times.write(out));
        out.putLong(periods.size());
        for (Period period : periods) {
            period.lastRow.write(out);
            out.putLong(period.clocks.size());
            period.clocks.forEach(out::putLong);
        }
    }

    void read(StateReader in, int tables) throws IOException {
        boolean open = in.getBoolean();
        shown = Times.read(in);
        counted = Times.read(in);
        lastRow = Times.read(in);
        Times first = Times.read(in);
        opened = open ? first : null;
        periods.addAll(in.getList(
                MAX_PERIODS, it -> new Period(Times.read(it), it.getList(tables, StateReader::getTotal))));
    }
}
