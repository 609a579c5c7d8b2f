package dev.regretless.join;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Tells familiar rows from those with a value that has suddenly become common, such as a new site. The model knows
 * little of those, so their lack of clicks says nothing about the feed. Values are counted by hash, without labels.
 */
final class NewValues {

    private static final int BUCKETS = 1024;
    private static final int BLOCK_ROWS = 1024;
    /** No value is new before the first block has ended, so that one is short. */
    private static final int FIRST_ROWS = 256;
    /** A value is new once a block has this many times its usual count, and some more for chance. */
    private static final int RISE = 4;

    private static final int CHANCE_ROWS = 20;
    /** It stays new until the model has learned this many times the recent past. */
    private static final int RENEWALS = 2;
    /** The usual counts are those of at least this many windows, and blocks. */
    private static final double MEMORY = 16;
    /** While nearly all rows are new, as when a field names the hour, they are all the evidence that there is. */
    private static final double MAX_NEW_SHARE = 0.9;

    private final double[] counts = new double[BUCKETS];
    private final double[] usual = new double[BUCKETS];
    private final RecentShare newRows = new RecentShare(64, MAX_NEW_SHARE);
    private final double[] newUntil = new double[BUCKETS];
    private long rows;
    private long blockSince;
    private double blocks;
    /** It is small while few buckets are in use, since then a value that has never been seen can be told at once. */
    private double chance;

    /**
     * Counts a row, and returns whether it is familiar. It takes {@link ClickBaseline#renewals} and {@link Runs#clock}.
     */
    boolean add(Features row, double renewals, long clock, long window) {
        boolean isNew = false;
        for (int i = 0, size = RowVariants.ownSize(row); i < size; i++) {
            int bucket = (int) row.key(i) & (BUCKETS - 1);
            if (++counts[bucket] > RISE * usual[bucket] + chance && blocks > 0) {
                newUntil[bucket] = renewals + RENEWALS;
            }
            isNew |= renewals < newUntil[bucket];
        }
        if (++rows % BLOCK_ROWS == FIRST_ROWS) {
            double scale = rows == FIRST_ROWS ? (double) BLOCK_ROWS / FIRST_ROWS : 1;
            blocks = 1 + blocks * (1 - Math.min(1, (double) (clock - blockSince) / (double) window) / MEMORY);
            blockSince = clock;
            Arrays.setAll(usual, bucket -> usual[bucket] + (scale * counts[bucket] - usual[bucket]) / blocks);
            Arrays.fill(counts, 0);
            chance = (double) CHANCE_ROWS
                    * (double) Arrays.stream(usual).filter(it -> it > 0).count()
                    / BUCKETS;
        }
        newRows.add(isNew);
        return !isNew || newRows.isHigh();
    }

    void write(StateSink out) {
        out.putLong(rows);
        if (rows > 0) {
            Stream.of(counts, usual, newUntil, new double[] {blocks, chance}).forEach(out::putDoubles);

            out.putLong(blockSince);
            newRows.write(out);
        }
    }

    void read(StateReader in) throws IOException {
        rows = in.getTotal();
        if (rows > 0) {
            in.getSums(counts);
            in.getSums(usual);
            in.getSums(newUntil);
            blocks = in.getSum();
            chance = in.getSum();

            blockSince = in.getLong();
            newRows.read(in);
        }
    }
}
