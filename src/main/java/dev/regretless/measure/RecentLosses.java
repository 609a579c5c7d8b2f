package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;

/**
 * The learner's loss on each of the latest rows, keyed by model version, for comparing two histories of a model.
 */
public final class RecentLosses {
    private static final int SIZE = 10_000;

    private final long[] versions = new long[SIZE];
    private final double[] losses = new double[SIZE];
    private final double[] weights = new double[SIZE];
    private final int[] counts = new int[SIZE];
    private int size;
    private int next;

    /** Mean log losses over the examples that two histories share. They are null if there are none. */
    public record Comparison(
            long examples, @Nullable Double with, @Nullable Double without) {}

    /** Adds a row that stands for {@code count} examples, with their mean loss and their total weight. */
    public void add(long version, double loss, double weight, int count) {
        counts[next] = count;
        versions[next] = version;
        losses[next] = loss;
        weights[next] = weight;
        size = Math.max(size, next + 1);
        next = next + 1 == SIZE ? 0 : next + 1;
    }

    /** Compares this history with one that lacks some of its events. */
    public Comparison against(RecentLosses other) {
        var otherLoss = new HashMap<Long, Double>();
        for (int i = 0; i < other.size; i++) {
            otherLoss.put(other.versions[i], other.losses[i]);
        }
        long shared = 0;
        double weight = 0;
        double with = 0;
        double without = 0;
        for (int i = 0; i < size; i++) {
            Double loss = otherLoss.get(versions[i]);
            if (loss != null) {
                shared += counts[i];
                weight += weights[i];
                with += weights[i] * losses[i];
                without += weights[i] * loss;
            }
        }
        return shared == 0 ? new Comparison(0, null, null) : new Comparison(shared, with / weight, without / weight);
    }

    public void write(StateSink out) {
        out.putLong(size);
        for (int age = 0; age < size; age++) {
            int i = (next + age) % size;
            out.putLong(versions[i]);
            out.putDouble(losses[i]);
            out.putDouble(weights[i]);
            out.putLong(counts[i]);
        }
    }

    public void read(StateReader in) throws IOException {
        for (int left = in.getCount(SIZE); left > 0; left--) {
            add(in.getLong(), in.getDouble(), in.getDouble(), in.getCount(Example.MAX_IMPRESSIONS));
        }
    }
}
