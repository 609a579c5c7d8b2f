package dev.regretless.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Takes slots out of a {@link FeatureTable} for its followers: those that change, and all of them for a full copy. */
public final class TableExport {
    private final FeatureTable table;

    public TableExport(FeatureTable table) {
        this.table = table;
    }

    /** Whether both are of the very same table. */
    public boolean isOf(FeatureTable other) {
        return table.equals(other);
    }

    public int width() {
        return table.width();
    }

    public long size() {
        return table.size();
    }

    /** Begins to note what changes. This and the next three must not be called while the table is being written. */
    public void track() {
        table.changed().restart(table.clock());
    }

    public void stopTracking() {
        table.changed().stop();
    }

    /** The most that {@link #takeChanges} would return now. */
    public long changedBytes() {
        return (long) changeCount() * (1 + width()) * Long.BYTES;
    }

    private int changeCount() {
        return table.changed().size();
    }

    /** Returns what has changed since the last call, or since {@link #track}. */
    public List<TableChanges> takeChanges() {
        var parts = new ArrayList<TableChanges>();
        var found = new Slots();
        for (int from = 0; from < changeCount(); from += TableChanges.MAX_FEATURES) {
            KeyList keys = table.changed().range(from, Math.min(changeCount(), from + TableChanges.MAX_FEATURES));
            parts.add(present(keys, table.find(keys, found)));
        }
        track();
        return parts;
    }

    private TableChanges present(KeyList keys, Slots found) {
        int width = width();
        long[] slots = new long[keys.size() * (1 + width)];
        LongStream.Builder evicted = LongStream.builder();
        int end = 0;
        for (int i = 0; i < keys.size(); i++) {
            if (found.array[i] == Layout.ABSENT) {
                evicted.add(keys.key(i));
            } else {
                slots[end] = keys.key(i);
                System.arraycopy(found.arrays[found.array[i]], found.starts[i], slots, end + 1, width);
                end += 1 + width;
            }
        }
        return new TableChanges(
                end == slots.length ? slots : Arrays.copyOf(slots, end),
                evicted.build().toArray());
    }

    /**
     * Passes on all of one shard, from any thread and with no lock. A slot that the writer changes meanwhile may come
     * out torn or not at all, so the changes of that time must follow it.
     */
    public void copyShard(int shard, Consumer<TableChanges> sink) {
        long[] words = table.layout().arrays()[shard];
        int width = width();
        int stride = Shard.HEAD_WORDS + width;
        long[] slots = new long[Math.min(words.length / stride, TableChanges.MAX_FEATURES) * (1 + width)];
        int end = 0;
        for (int at = 0; at < words.length; at += stride) {
            if (words[at] != 0) {
                slots[end] = words[at];
                System.arraycopy(words, at + Shard.HEAD_WORDS, slots, end + 1, width);
                end += 1 + width;
            }
            if (end == slots.length || (end > 0 && at + stride == words.length)) {
                sink.accept(new TableChanges(Arrays.copyOf(slots, end), new long[0]));
                end = 0;
            }
        }
    }
}
