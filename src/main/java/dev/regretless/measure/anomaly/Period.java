package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.TopTenth;
import java.util.List;

/**
 * A stretch of a model's log, with the meters of the examples and impressions that arrived in it.
 *
 * @param from in epoch milliseconds, as is {@code to}, which is not part of it
 * @param afterVersion its events have the versions above this, up to {@code throughVersion}
 * @param top those of the rows that were in the top tenth when they were counted
 * @param withheld the impressions that were dropped, because their clicks were missing
 * @param undone whether an undo or a rollback has since taken any of them out. The meters still count them.
 */
public record Period(
        long from,
        long to,
        long afterVersion,
        long throughVersion,
        ScoreSums sums,
        TopTenth.Clicks top,
        long withheld,
        boolean undone) {
    /** Joins periods that follow each other. There must be at least one. */
    public static Period of(List<Period> parts) {
        Period last = parts.get(parts.size() - 1);
        return new Period(
                parts.get(0).from,
                last.to,
                parts.get(0).afterVersion,
                last.throughVersion,
                ScoreSums.of(parts.stream().map(Period::sums).toList()),
                parts.stream().map(Period::top).reduce(TopTenth.Clicks::plus).orElseThrow(),
                parts.stream().mapToLong(Period::withheld).sum(),
                parts.stream().anyMatch(Period::undone));
    }

    /** The same meters, with other edges. */
    public Period between(long start, long end, long after, long through) {
        return new Period(start, end, after, through, sums, top, withheld, undone);
    }

    public boolean overlaps(long start, long end) {
        return from <= end && to > start;
    }
}
