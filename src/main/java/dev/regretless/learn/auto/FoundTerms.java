package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import org.jspecify.annotations.Nullable;

/**
 * Adds to rows the terms of the crosses, and then those of the recency, that were in use when it was made. For one
 * thread.
 */
final class FoundTerms {
    static final int MAX_MEMBERS = 8;

    private final CrossSet crossSet;
    private final CrossSet trackSet;
    private final @Nullable CrossTerms crosses;
    private final @Nullable RecencyTerms tracks;
    private final @Nullable RecencyClock clock;
    private @Nullable Features row;
    private @Nullable RowBlock block;

    FoundTerms(CrossSet crossSet, @Nullable Recency recency) {
        this.crossSet = crossSet;
        this.trackSet = tracksOf(recency);
        this.crosses = crossSet.isEmpty() ? null : new CrossTerms(crossSet, MAX_MEMBERS);
        this.tracks = recency == null || trackSet.isEmpty() ? null : new RecencyTerms(recency.table(), trackSet);
        this.clock = recency == null ? null : recency.clock();
    }

    private static CrossSet tracksOf(@Nullable Recency recency) {
        return recency == null ? CrossSet.EMPTY : recency.inUse();
    }

    boolean uses(CrossSet set, @Nullable Recency recency) {
        return crossSet == set && trackSet == tracksOf(recency);
    }

    CrossSet crosses() {
        return crossSet;
    }

    CrossSet tracks() {
        return trackSet;
    }

    /** The time at which a row's recency is read, or 0 if there is none. */
    long timeOf(Features x) {
        return tracks == null || clock == null ? 0 : clock.reading().timeOf(x);
    }

    /** Returns {@code x} followed by its terms. The next call overwrites the result. */
    Features expand(Features x) {
        if (crosses == null && tracks == null) {
            return x;
        }

        row = row == null ? new Features() : row;
        row.set(x);
        addTerms(x, 0, x.size(), timeOf(x), row);
        return row;
    }

    /** The same for each row of a block, at one time. */
    RowBlock expand(RowBlock rows, long time) {
        if (crosses == null && tracks == null) {
            return rows;
        }
        block = block == null ? new RowBlock(2 * rows.features().size()) : block;
        block.clear();
        for (int r = 0; r < rows.rows(); r++) {
            addTerms(rows.features(), rows.start(r), rows.end(r), time, rows.addRowTo(r, block.features()));
            block.endRow();
        }
        return block;
    }

    /** Returns the row that {@link #expand(Features)} has just made of {@code x}, and reads no history again. */
    Features expanded(Features x) {
        return row == null ? x : row;
    }

    private void addTerms(Features x, int from, int to, long time, Features into) {
        if (crosses != null) {
            crosses.addTerms(x, from, to, into);
        }
        if (tracks != null && clock != null) {
            tracks.addTerms(x, from, to, time, clock.reading(), into);
        }
    }

    /** See {@link CrossTerms#forEach}. */
    void forEachCrossTerm(int place, int size, CrossTerms.Visitor visitor) {
        if (crosses != null) {
            crosses.forEach(place, size, visitor);
        }
    }
}
