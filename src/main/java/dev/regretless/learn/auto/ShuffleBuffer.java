package dev.regretless.learn.auto;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Holds one batch of rows whose labels came grouped, and then passes them on in an order drawn from a hash. Rows with
 * the same features are merged into counts, so a click row and its non-click row are learned as one.
 */
final class ShuffleBuffer {
    private static final double MIXED_SHARE_RATE = 0.1;

    private final BiConsumer<Features, Labels> learner;
    private final Example row = new Example();
    private ExampleBatch held = new ExampleBatch();
    private long maxBytes;
    private long batches;

    /** The recent share of groups that had both labels. Where most do, weights are counts, and not from sampling. */
    private double mixedShare;

    /** The rows of a batch that have the same features. */
    private static final class Group {
        final long rank;
        final Features features;
        double clicks;
        double others;
        int rows;

        Group(long rank, Features features) {
            this.rank = rank;
            this.features = features.copy();
        }
    }

    ShuffleBuffer(BiConsumer<Features, Labels> learner) {
        this.learner = learner;
    }

    boolean isEmpty() {
        return held.count() == 0;
    }

    /** Takes a row, and passes on whatever is complete. */
    void add(Features x, boolean click, double weight, LabelRuns.Role role) {
        if (role == LabelRuns.Role.BEGINS_BATCH) {
            release();
        }
        row.features().set(x);
        row.setLabel(click);
        row.setWeight(weight);
        held.add(row);
        if (role == LabelRuns.Role.COMPLETES_PAIR || bytes() > maxBytes) {
            release();
        }
    }

    void release() {
        Map<Long, Group> groups = new HashMap<>();
        held.forEach(new Example(), example -> {
            Group group = groups.computeIfAbsent(
                    example.features().contentHash(),
                    hash -> new Group(Hashes.pair(batches, hash), example.features()));
            group.clicks += example.click() ? example.weight() : 0;
            group.others += example.click() ? 0 : example.weight();
            group.rows++;
        });
        held = new ExampleBatch();
        batches++;
        groups.values().stream()
                .sorted(Comparator.comparingLong(group -> group.rank))
                .forEachOrdered(this::learn);
    }

    private void learn(Group group) {
        boolean mixed = group.clicks > 0 && group.others > 0;
        mixedShare += MIXED_SHARE_RATE * ((mixed ? 1 : 0) - mixedShare);
        double weight = group.clicks + group.others;
        boolean counted = mixed || (weight > 1 && (weight == group.rows || mixedShare > 0.3));
        learner.accept(group.features, new Labels(group.clicks, group.others, counted));
    }

    long bytes() {
        return held.byteCount();
    }

    void limit(long memoryBytes) {
        maxBytes = memoryBytes;
        if (bytes() > maxBytes) {
            release();
        }
    }

    void write(StateSink out) {
        out.putLong(batches);
        out.putDouble(mixedShare);
        out.putLong(held.count());
        out.putBytes(held.bytes());
    }

    void read(StateReader in) throws IOException {
        batches = in.getTotal();
        mixedShare = in.getSum();
        int count = in.getCount((int) maxBytes);
        ExampleBatch.Cursor cursor = new ExampleBatch(in.getBytes((int) maxBytes), count).cursor();
        while (cursor.next(row)) {
            StateReader.require(row.isSound(), "a row that waits to be shuffled is out of range");
            held.add(row);
        }
    }
}
