package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The point in a value's blocks at which its click rate most likely changed, by a generalised likelihood ratio.
 *
 * @param split the index of the first block after it
 * @param surprise in nats. A change that the other traffic shares, or that the value's own noise explains, has none.
 * @param large whether the rates differ enough to matter
 */
record RateChange(int split, ValueStretch before, ValueStretch after, double surprise, boolean large) {
    private static final int LEAST_BLOCKS_BEFORE = 2;

    /** The estimate of the dispersion starts as if from this many blocks that have none. */
    private static final double PRIOR_BLOCKS = 4;

    /** Rows of counts can make a block far larger than planned. Its rate is then off by this variance at least. */
    private static final double LARGE_BLOCK_VARIANCE = 0.1;

    /**
     * What has left a value's recent blocks.
     *
     * @param squares the sum of Pearson's statistic over those blocks
     */
    record Earlier(ValueStretch sums, double blocks, double squares) {}

    boolean isFall() {
        return after.own.rate() < before.own.rate();
    }

    /** Returns the most surprising change, of those by more than {@code factor} if there are any. */
    static Optional<RateChange> find(Earlier earlier, List<ValueStretch> blocks, double factor) {
        return IntStream.range(0, blocks.size())
                .filter(split -> earlier.blocks + split >= LEAST_BLOCKS_BEFORE)
                .mapToObj(split -> at(split, earlier, blocks, factor))
                .max(Comparator.comparing(RateChange::large).thenComparingDouble(RateChange::surprise));
    }

    private static RateChange at(int split, Earlier earlier, List<ValueStretch> blocks, double factor) {
        ValueStretch before = ValueStretch.of(blocks.subList(0, split));
        before.add(earlier.sums);
        ValueStretch after = ValueStretch.of(blocks.subList(split, blocks.size()));

        double count = earlier.blocks + split;
        double squares = earlier.squares
                + blocks.subList(0, split).stream()
                        .mapToDouble(block -> ClickTests.pearson(block.own, before.own))
                        .sum();
        double excess = before.own.clickCount() / count - 2 * ValueMeter.CLICKS_A_BLOCK;
        double dispersion = Math.max(
                (squares + PRIOR_BLOCKS) / (count + PRIOR_BLOCKS), 1 + LARGE_BLOCK_VARIANCE * Math.max(0, excess));

        // Only the part of the change that goes beyond the other traffic's counts.
        double own = after.own.rate() / Math.max(Double.MIN_NORMAL, before.own.rate());
        double shared = Math.max(Math.min(own, 1), Math.min(Math.max(own, 1), after.otherChange(before)));
        double nats = ClickTests.surprise(
                after.own.clicks(), shared * after.own.weight(), before.own.clicks(), before.own.weight());
        return new RateChange(
                split,
                before,
                after,
                nats / ScoreSums.of(List.of(before.own, after.own)).observationWeight() / dispersion,
                ClickTests.differ(after.own.rate(), shared * before.own.rate(), factor));
    }
}
