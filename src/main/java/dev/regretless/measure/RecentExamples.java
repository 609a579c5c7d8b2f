package dev.regretless.measure;

import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/**
 * The latest examples as the learner saw them, for the window regret. Rows are appended to chunks and never changed,
 * so a solver can hold a {@link #view} while learning goes on, and nothing is copied.
 */
public final class RecentExamples {
    /** Bounds the memory at 32 MiB. With very long rows the window is shorter than was asked, and says so. */
    private static final int MAX_FEATURES = 1 << 21;

    private static final int CHUNK_FEATURES = 1 << 13;

    private final ArrayDeque<Row> rows = new ArrayDeque<>();
    private long[] keys = new long[0];
    private double[] values = new double[0];
    private int used;
    private long features;
    private int limit;

    /** One example. Its features are entries {@code from} to {@code to} of arrays that it shares with others. */
    record Row(
            long[] keys, double[] values, int from, int to, double offset, boolean click, double weight, double loss) {}

    public RecentExamples(int limit) {
        this.limit = limit;
    }

    public void limit(int examples) {
        limit = examples;
        while (rows.size() > limit || features > MAX_FEATURES) {
            Row oldest = rows.removeFirst();
            features -= oldest.to - oldest.from;
        }
    }

    public void add(Features x, boolean click, double weight, double loss) {
        if (used + x.size() > keys.length) {
            keys = new long[Math.max(CHUNK_FEATURES, x.size())];
            values = new double[keys.length];
            used = 0;
        }
        x.copyKeysTo(keys, used);
        x.copyValuesTo(values, used);
        rows.addLast(new Row(keys, values, used, used + x.size(), x.offset(), click, weight, loss));
        used += x.size();
        features += x.size();
        limit(limit);
    }

    List<Row> view() {
        return Arrays.asList(rows.toArray(new Row[0]));
    }

    public void write(StateSink out) {
        out.putLong(rows.size());
        for (Row row : rows) {
            out.putLong(row.to - row.from);
            for (int i = row.from; i < row.to; i++) {
                out.putLong(row.keys[i]);
                out.putDouble(row.values[i]);
            }
            out.putDouble(row.offset);
            out.putBoolean(row.click);
            out.putDouble(row.weight);
            out.putDouble(row.loss);
        }
    }

    public void read(StateReader in) throws IOException {
        var x = new Features();
        for (int left = in.getCount(limit); left > 0; left--) {
            x.clear();
            for (int size = in.getCount(MAX_FEATURES); size > 0; size--) {
                x.add(in.getLong(), 0, in.getDouble());
            }
            x.setOffset(in.getDouble());
            add(x, in.getBoolean(), in.getDouble(), in.getDouble());
        }
    }
}
