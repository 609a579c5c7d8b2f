package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Notices labels that come sorted, in groups, or as heavy rows that take turns. An online learner then predicts each
 * label from those just before it, so its figures say nothing of live traffic, and it serves whatever came last.
 *
 * <p>The stream is judged in blocks of {@link LabelPairs}. A block ends once it has enough of both labels, so a sorted
 * file is caught where its label turns, however long it is.
 */
public final class LabelOrder {
    /** From this share on, the figures over the model's life are affected. */
    private static final double MISLEADING_SHARE = 0.05;

    private final LabelPairs block = new LabelPairs();
    private final CountOrder counts = new CountOrder();

    /** By label, over the complete blocks: all rows, and those of patterned blocks. */
    private final double[] rows = new double[2];

    private final double[] groupedRows = new double[2];
    private boolean lastBlockGrouped;

    /** The two latest labels, 1 for a click. */
    private int last;

    private int secondLast;

    /**
     * What the meter says at one moment.
     *
     * @param grouped whether the latest labels are grouped
     * @param share the share of all clicks that came grouped, or that of all non-clicks if it is larger
     */
    public record Status(
            boolean grouped, double share, @Nullable String warning) {
        public Status(boolean grouped, double share) {
            this(grouped, share, warningFor(grouped, share));
        }

        /** What to tell whoever reads the model's figures, or null if there is nothing to tell. */
        private static @Nullable String warningFor(boolean grouped, double share) {
            if (!grouped && share < MISLEADING_SHARE) {
                return null;
            }
            return (grouped ? "the rows are" : "earlier rows were")
                    + " sorted or grouped by label or by clicks, so each label"
                    + " could be guessed from those before it. The log loss"
                    + " and AUC are misleading" + (grouped ? ", and predictions may follow the last label" : "")
                    + ". Send rows in the order of time, or shuffle them, and send totals as clicks and impressions";
        }
    }

    /** Adds a row that is learned. */
    public void add(Example row) {
        if (row.hasCounts()) {
            counts.add(row);
        } else {
            counts.interrupt();
        }
        if (row.clicks() > 0 && row.others() > 0) {
            return;
        }
        int now = row.click() ? 1 : 0;
        if (isFirstBlock() && block.rows(0) + block.rows(1) == 0) {
            last = now;
        }
        block.add(now, last, secondLast, row.weight() * row.impressions());
        secondLast = last;
        last = now;
        if (block.isFull()) {
            lastBlockGrouped = block.isPatterned(isFirstBlock());
            for (int label = 0; label < 2; label++) {
                rows[label] += block.rows(label);
                groupedRows[label] += lastBlockGrouped ? block.rows(label) : 0;
            }
            block.clear();
        }
    }

    public Status status() {
        boolean grouped = lastBlockGrouped || block.isPatterned(isFirstBlock());
        double ofCounts = counts.share(rows[0] + rows[1] + block.rows(0) + block.rows(1));
        return new Status(
                grouped || counts.latestSorted() > 0,
                Math.max(ofCounts, Math.max(share(0, grouped), share(1, grouped))));
    }

    public CountOrder counts() {
        return counts;
    }

    private boolean isFirstBlock() {
        return rows[0] == 0;
    }

    private double share(int label, boolean grouped) {
        return (groupedRows[label] + (grouped ? block.rows(label) : 0)) / Math.max(1, rows[label] + block.rows(label));
    }

    public void write(StateSink out) {
        block.write(out);
        out.putDoubles(rows);
        out.putDoubles(groupedRows);
        out.putBoolean(lastBlockGrouped);
        out.putLong(last);
        out.putLong(secondLast);
    }

    public void read(StateReader in) throws IOException {
        block.read(in);
        in.getSums(rows);
        in.getSums(groupedRows);
        lastBlockGrouped = in.getBoolean();
        last = in.getCount(1);
        secondLast = in.getCount(1);
    }
}
