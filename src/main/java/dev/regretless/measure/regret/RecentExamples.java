package dev.regretless.measure.regret;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The latest examples as the learner saw them, for the window regret. Rows are appended to chunks, and a chunk that is
 * part of a {@link #view} is never reused. So taking a view copies no rows, and learning continues while a solver reads
 * it.
 *
 * <p>Counts are kept as a row for each label. The first counts for all their examples and the second for none, so the
 * two leave together, once the newer rows fill the window by themselves.
 */
public final class RecentExamples {
    /**
     * Limits the rows to 32 MiB. With very long rows the window is shorter than configured, and the regret reports its
     * real length.
     */
    private static final int MAX_FEATURES = 1 << 21;

    private final ArrayDeque<RowChunk> chunks = new ArrayDeque<>();
    private @Nullable RowChunk spare;

    /** How many rows of the first chunk have left the window. */
    private int dropped;

    private int rows;
    private long features;
    private long examples;
    private int limit;
    private long bytes;

    public RecentExamples(int limit) {
        this.limit = limit;
    }

    public void limit(int windowExamples) {
        limit = windowExamples;
        for (; rows > 0 && isOldestDue(); rows--) {
            RowChunk oldest = chunks.getFirst();
            examples -= oldest.count(dropped);
            features -= oldest.features(dropped++);
            if (dropped == oldest.size()) {
                bytes -= chunks.removeFirst().bytes();
                dropped = 0;
                spare = oldest.recycle() ? oldest : null;
            }
        }
    }

    private boolean isOldestDue() {
        int count = chunks.getFirst().count(dropped);
        return count == 0 || examples - count >= limit || features > MAX_FEATURES;
    }

    public void add(Features x, boolean click, double weight, double loss, int count) {
        if (chunks.isEmpty() || !chunks.getLast().hasRoomFor(x)) {
            chunks.addLast(spare != null && spare.hasRoomFor(x) ? spare : new RowChunk(x.size()));
            spare = null;
            bytes += chunks.getLast().bytes();
        }
        chunks.getLast().add(x, click, weight, loss, count);
        rows++;
        examples += count;
        features += x.size();
        limit(limit);
    }

    long bytes() {
        return bytes + (spare == null ? 0 : spare.bytes());
    }

    boolean isEmpty() {
        return rows == 0;
    }

    /** Returns a supplier of the current rows, which any thread may call later. */
    Supplier<List<RowChunk.Row>> view() {
        List<Supplier<List<RowChunk.Row>>> parts =
                chunks.stream().map(RowChunk::share).toList();
        int skipped = dropped;
        return () -> parts.stream()
                .flatMap(part -> part.get().stream())
                .skip(skipped)
                .toList();
    }

    public void write(StateSink out) {
        out.putLong(rows);
        for (RowChunk.Row row : view().get()) {
            out.putLong(row.size());
            for (int i = 0; i < row.size(); i++) {
                out.putLong(row.key(i));
                out.putDouble(row.value(i));
            }
            out.putDouble(row.offset());
            out.putBoolean(row.click());
            out.putDouble(row.weight());
            out.putDouble(row.loss());
            out.putLong(row.count());
        }
    }

    public void read(StateReader in) throws IOException {
        var x = new Features();
        for (int left = in.getCount(limit + 1); left > 0; left--) {
            x.clear();
            for (int size = in.getCount(MAX_FEATURES); size > 0; size--) {
                x.add(in.getLong(), 0, in.getDouble());
            }
            x.setOffset(in.getDouble());
            add(x, in.getBoolean(), in.getDouble(), in.getDouble(), in.getCount(Example.MAX_IMPRESSIONS));
        }
    }
}
