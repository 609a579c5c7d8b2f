package dev.regretless.feature;

import java.util.Arrays;

/**
 * Examples whose features lie one after another in flat arrays. A reader or the log fills it, and each stage of
 * learning reads its rows where they lie. It is reused, by one thread at a time.
 */
public final class ExampleBlock {
    /** The arrays have room for so many features a row. Wider rows make for a shorter block. */
    private static final int USUAL_FEATURES = 48;

    /** Each row leaves room for the intercept, so that a learner needs no copy of it. */
    private static final int SPARE = 1;

    private final Features flat;
    private final Example[] rows;
    private int size;
    private int filled;
    private int widest;

    public ExampleBlock(int maxRows) {
        flat = new Features(maxRows * USUAL_FEATURES);
        rows = new Example[maxRows];
        Arrays.setAll(rows, row -> new Example(new Features(0)));
    }

    /** Returns an empty example for the caller to fill. The block must not be full. */
    public Example blank() {
        Example row = rows[size];
        row.features().placeIn(flat, filled, flat.limit);
        row.clear();
        return row;
    }

    /** Keeps the last {@link #blank}. One that outgrew the block has moved to arrays of its own, and ends it. */
    public void add() {
        Features x = rows[size++].features();
        widest = Math.max(widest, x.size());
        x.limit = Math.min(x.limit, x.end + SPARE);
        filled = x.keys == flat.keys ? x.limit : flat.limit;
    }

    /** Whether it has all its rows, or another like its widest would not fit. */
    public boolean isFull() {
        return size == rows.length || filled + widest + SPARE > flat.limit;
    }

    public int size() {
        return size;
    }

    public Example get(int row) {
        return rows[row];
    }

    /** Empties it, and lets go of the arrays of a row that outgrew it. */
    public void clear() {
        if (size > 0) {
            rows[size - 1].features().placeIn(flat, 0, 0);
        }
        size = 0;
        filled = 0;
        widest = 0;
    }
}
