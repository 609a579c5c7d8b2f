package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Watches one value of a segmented field. Its recent past is a few blocks that are measured in clicks and not in time,
 * so a large advertiser and a small one are judged on the same evidence. Older blocks fade into its earlier rate. That
 * stands still while the value is flagged, so that a fault does not become the norm.
 */
final class ValueMeter {
    static final double CLICKS_A_BLOCK = 16;
    static final int BYTES = 2000;

    private static final int BLOCKS = 12;
    private static final double EARLIER_KEPT = 1 - 1.0 / 64;

    /** A change is flagged from this many nats and this factor, and stays so down to the lower ones. */
    private static final double THRESHOLD = 12;

    private static final double FACTOR = 1.5;
    private static final double LOWER_THRESHOLD = 6;
    private static final double LOWER_FACTOR = 1.3;
    private static final double MISCALIBRATED_FACTOR = 2;

    /** A value is starved once it has under this part of its earlier share of the traffic. */
    private static final double STARVED = 0.5;

    /** A change that lasts this long is taken as real. */
    private static final long ACCEPTED_AFTER = Duration.ofHours(6).toMillis();

    /** A value is not flagged once it has had no example for this long, unless its clicks had fallen. */
    private static final long IDLE_AFTER = Duration.ofHours(1).toMillis();

    private final List<ValueStretch> blocks = new ArrayList<>();
    private RateChange.Earlier earlier = new RateChange.Earlier(new ValueStretch(), 0, 0);
    private ValueStretch open = new ValueStretch();

    /** The sums of all traffic when the open block began. */
    private double startWeight;

    private double startClicks;

    /** The clicks that a unit of weight is expected to bring. */
    private double usualRate;

    /** How many of the newest blocks came after a flagged change, and when that was. */
    private int changedBlocks;

    private long changedAt;
    private long closedAt;
    private long seenAt;

    ValueMeter(ScoreSums all) {
        startWeight = all.weight();
        startClicks = all.clicks();
    }

    /** Adds a row, which the sums of all traffic already have. */
    void add(ScoreSums row, ScoreSums all, long now) {
        open.start = open.own.examples() == 0 ? now : open.start;
        open.own.add(row);
        seenAt = now;
        double expected = usualRate > 0 ? usualRate * open.own.weight() : open.own.predictedClicks();
        if (Math.max(open.own.clickCount(), expected) >= CLICKS_A_BLOCK) {
            close(all, now);
        }
    }

    private void close(ScoreSums all, long now) {
        ValueStretch closed = openBlock(all);
        open = new ValueStretch();
        startWeight = all.weight();
        startClicks = all.clicks();
        if (isShared(closed)) {
            if (now - closedAt < IDLE_AFTER) {
                return;
            }
            forgetBefore(blocks.size());
        }
        closedAt = now;
        blocks.add(closed);
        changedBlocks += changedBlocks > 0 && changedBlocks <= BLOCKS ? 1 : 0;
        if (blocks.size() > BLOCKS) {
            ValueStretch oldest = blocks.remove(0);
            earlier = changedBlocks > BLOCKS ? earlier : fade(earlier, oldest);
        }
        if (changedBlocks > 0 && now - changedAt > ACCEPTED_AFTER) {
            accept();
        }

        RateChange change = change(blocks).filter(this::isFlagged).orElse(null);
        if (change == null) {
            changedBlocks = 0;
        } else if (changedBlocks == 0) {
            changedBlocks = blocks.size() - change.split();
            changedAt = change.after().start;
        }
        ScoreSums usual = (change == null ? whole() : change.before()).own;
        usualRate = usual.clickCount() / usual.weight();
    }

    /** Whether the other traffic has changed too. Then the fault is not this value's, and the history shows it. */
    private boolean isShared(ValueStretch block) {
        ValueStretch usual = whole();
        return ClickTests.differ(block.otherChange(usual), 1, FACTOR)
                && ClickTests.surprise(block.otherClicks, block.otherWeight, usual.otherClicks, usual.otherWeight)
                        >= LOWER_THRESHOLD;
    }

    private static RateChange.Earlier fade(RateChange.Earlier old, ValueStretch block) {
        ValueStretch sums = ValueStretch.of(List.of(old.sums()));
        double square = old.blocks() == 0 ? 1 : ClickTests.pearson(block.own, sums.own);
        sums.scale(EARLIER_KEPT);
        sums.add(block);
        return new RateChange.Earlier(sums, EARLIER_KEPT * old.blocks() + 1, EARLIER_KEPT * old.squares() + square);
    }

    /** Takes a flagged change as real. */
    void accept() {
        if (changedBlocks > 0) {
            forgetBefore(Math.max(0, blocks.size() - changedBlocks));
        }
    }

    /** Drops the recent blocks that began in a range of time, whose examples have been undone. */
    void forget(long from, long to) {
        blocks.removeIf(block -> block.start >= from && block.start < to);
        changedBlocks = changedAt >= from && changedAt < to ? 0 : changedBlocks;
    }

    private void forgetBefore(int block) {
        blocks.subList(0, block).clear();
        earlier = new RateChange.Earlier(new ValueStretch(), 0, 0);
        changedBlocks = 0;
    }

    SegmentValue report(String name, double share, ScoreSums all, long now) {
        var recent = new ArrayList<>(blocks);
        ValueStretch partial = openBlock(all);
        if (partial.own.weight() > 0 && (blocks.isEmpty() || !isShared(partial))) {
            recent.add(partial);
        }
        boolean active = now - seenAt < IDLE_AFTER;
        RateChange change = change(recent)
                .filter(it -> isFlagged(it) && (active || (it.isFall() && now - seenAt < ACCEPTED_AFTER)))
                .orElse(null);
        if (change != null) {

            return new SegmentValue(
                    name,
                    change.isFall() ? SegmentValue.Status.CLICKS_DOWN : SegmentValue.Status.CLICKS_UP,
                    change.surprise(),
                    share,
                    changedBlocks > 0 ? changedAt : change.after().start,
                    change.after().own,
                    change.before().own,
                    null);
        }
        ValueStretch sums = ValueStretch.of(recent);
        double miscalibration =
                ClickTests.surprise(sums.own.clicks(), sums.own.predictedClicks()) / sums.own.observationWeight();
        boolean miscalibrated = active
                && earlier.blocks() > 0
                && miscalibration >= THRESHOLD
                && ClickTests.differ(sums.own.clicks(), sums.own.predictedClicks(), MISCALIBRATED_FACTOR);
        return new SegmentValue(
                name,
                miscalibrated ? SegmentValue.Status.MISCALIBRATED : SegmentValue.Status.OK,
                Math.max(
                        miscalibration,
                        RateChange.find(earlier, recent, 1)
                                .map(RateChange::surprise)
                                .orElse(0.0)),
                share,
                sums.start,
                sums.own,
                earlier.sums().own.copy(),
                null);
    }

    private Optional<RateChange> change(List<ValueStretch> recent) {
        return RateChange.find(earlier, recent, changedBlocks > 0 ? LOWER_FACTOR : FACTOR);
    }

    private boolean isFlagged(RateChange change) {
        // An ad whose clicks are lost stops winning auctions, so little more evidence will come.
        boolean starved = change.isFall()
                && change.after().share() < STARVED * change.before().share();
        return change.large() && change.surprise() >= (changedBlocks > 0 || starved ? LOWER_THRESHOLD : THRESHOLD);
    }

    private ValueStretch whole() {
        ValueStretch sums = ValueStretch.of(blocks);
        sums.add(earlier.sums());
        return sums;
    }

    private ValueStretch openBlock(ScoreSums all) {
        ValueStretch block = ValueStretch.of(List.of(open));
        block.otherWeight = Math.max(0, all.weight() - startWeight - open.own.weight());
        block.otherClicks = Math.max(0, all.clicks() - startClicks - open.own.clicks());
        return block;
    }

    void write(StateSink out) {
        out.putLong(blocks.size());
        blocks.forEach(block -> block.write(out));
        open.write(out);
        earlier.sums().write(out);
        out.putDoubles(new double[] {earlier.blocks(), earlier.squares(), startWeight, startClicks, usualRate});
        LongStream.of(changedBlocks, changedAt, closedAt, seenAt).forEach(out::putLong);
    }

    void read(StateReader in) throws IOException {
        for (int left = in.getCount(BLOCKS); left > 0; left--) {
            blocks.add(new ValueStretch());
            blocks.get(blocks.size() - 1).read(in);
        }
        open.read(in);
        earlier.sums().read(in);
        earlier = new RateChange.Earlier(earlier.sums(), in.getSum(), in.getSum());
        startWeight = in.getSum();
        startClicks = in.getSum();
        usualRate = in.getSum();
        changedBlocks = in.getCount(BLOCKS + 1);
        changedAt = in.getLong();
        closedAt = in.getLong();
        seenAt = in.getLong();
    }
}
