package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;

/**
 * Notices rows of counts that are sorted by their clicks or their click rate, as reports mostly are. A row's rate can
 * then be guessed from the rows before it.
 */
public final class CountOrder {
    /** Totals by the hour rise for half a day, so a run must be longer than that. */
    private static final int LEAST_ROWS = 20;

    /** Chance gives so many changes in one direction twice in 9! runs. */
    private static final int LEAST_CHANGES = 8;

    private final List<Run> runs = List.of(new Run(), new Run());
    private long rows;
    private long sortedRows;

    /** The latest rows, over which one figure has only risen or only fallen. */
    private static final class Run {
        double last;
        long direction;
        long changes;
        long rows;

        void add(double figure) {
            long step = rows == 0 ? 0 : Double.compare(figure, last);
            if (step * direction < 0) {
                changes = 0;
                rows = 1;
            }
            direction = step == 0 ? direction : step;
            changes += Math.abs(step);
            rows++;
            last = figure;
        }

        long sortedRows() {
            return rows >= LEAST_ROWS && changes >= LEAST_CHANGES ? rows : 0;
        }
    }

    void add(Example row) {
        long before = latestSorted();
        runs.get(0).add(row.clicks());
        runs.get(1).add((double) row.clicks() / row.impressions());
        sortedRows += Math.max(0, latestSorted() - before);
        rows++;
    }

    /** How many of the latest rows are sorted. */
    long latestSorted() {
        return Math.max(runs.get(0).sortedRows(), runs.get(1).sortedRows());
    }

    /** Their share of all rows, with so many that are no counts. */
    double share(double otherRows) {
        return Math.min(1, (double) sortedRows / Math.max(1, (double) rows + otherRows));
    }

    /** A row that is no count ends the runs. */
    void interrupt() {
        runs.get(0).rows = runs.get(0).changes = 0;
        runs.get(1).rows = runs.get(1).changes = 0;
    }

    public void write(StateSink out) {
        out.putLongs(new long[] {rows, sortedRows});
        for (Run run : runs) {
            out.putDouble(run.last);
            out.putLongs(new long[] {run.direction + 1, run.changes, run.rows});
        }
    }

    public void read(StateReader in) throws IOException {
        rows = in.getTotal();
        sortedRows = in.getTotal();
        for (Run run : runs) {
            run.last = in.getSum();
            run.direction = in.getCount(2) - 1L;
            run.changes = in.getTotal();
            run.rows = in.getTotal();
        }
    }
}
