package dev.regretless.table;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * A hash table that holds a few doubles of state for each 64-bit key, within a memory cap. One thread writes, and any
 * number of threads read without a lock.
 *
 * <p>A key's top bits choose one of 64 shards. Within one array a slot never moves or changes its key: growth and
 * eviction fill a new array for one shard and then publish it. So a reader may see an old value but never another
 * feature's, and a resize copies only a 64th of the table at a time. A new slot is all zeros, which each learner must
 * treat as an unseen feature.
 */
public final class FeatureTable implements BoundedMemory {
    private static final int SHARD_BITS = 6;

    public static final int SHARDS = 1 << SHARD_BITS;

    private static final int WORDS_A_CACHE_LINE = 8;

    private final int stride;
    private final Placement placement = new Placement();
    private final Shard[] shards = new Shard[SHARDS];
    private final ChangedKeys changed = new ChangedKeys();
    private volatile Layout layout;

    /** The number of rows claimed so far. Eviction measures a feature's idle time on this clock. */
    private long clock;

    private long revision;

    /** Creates a table with {@code width} doubles for each feature. */
    public FeatureTable(int width, long memoryBytes) {
        stride = Shard.HEAD_WORDS + width;
        Arrays.setAll(shards, s -> new Shard(stride, placement, memoryBytes / SHARDS, changed));
        layout = Layout.of(placement, shards, stride);
    }

    /** Looks up each feature and changes nothing. Any thread may call it. */
    public Slots find(KeyList x) {
        return find(x, new Slots());
    }

    /** Like {@link #find(KeyList)}, but reuses {@code slots}. */
    public Slots find(KeyList x, Slots slots) {
        Layout now = layout;
        prefetchHomeSlots(now, x, slots);
        long[][] arrays = slots.arrays;
        int[] array = slots.array;
        int[] starts = slots.starts;
        long[] keys = x.keys();
        for (int i = 0, from = x.start(), size = x.size(); i < size; i++) {
            long key = keys[from + i];
            long[] words = arrays[array[i]];
            int at = Shard.probe(words, starts[i], stride, key);
            boolean held = words[at] == key;
            array[i] = held ? array[i] : Layout.ABSENT;
            starts[i] = held ? at + Shard.HEAD_WORDS : 0;
        }
        now.preferNewer(x, slots);
        return slots;
    }

    @Override
    public boolean[] holds(KeyList x) {
        int[] array = find(x).array;
        boolean[] held = new boolean[x.size()];
        for (int i = 0; i < held.length; i++) {
            held[i] = array[i] != Layout.ABSENT;
        }
        return held;
    }

    /** Gives each feature a writable slot, and records that it was seen. Only the writer may call it. */
    public void claim(KeyList x, Slots slots) {
        prefetchHomeSlots(layout, x, slots);
        long now = ++clock;
        boolean tracked = changed.isTracking();
        long[][] arrays = slots.arrays;
        int[] array = slots.array;
        int[] starts = slots.starts;
        long[] keys = x.keys();
        for (int i = 0, from = x.start(), size = x.size(); i < size; i++) {
            long key = keys[from + i];
            long[] words = arrays[array[i]];
            int at = starts[i];
            if (words[at] != key) {
                at = Shard.probe(words, at, stride, key);
                if (words[at] == 0 && !shards[array[i]].occupy(at, key)) {
                    claimMakingRoom(x, i, slots);
                    return;
                }
            }
            if (tracked) {
                changed.claimed(key, Shard.lastSeen(words, at));
            }
            Shard.markSeen(words, at, now);
            starts[i] = at + Shard.HEAD_WORDS;
        }
    }

    /**
     * Computes each key's home slot and loads it into the cache. No branch separates the loads, so the cache misses
     * overlap. Probing in one pass is faster only while the table stays in the cache, which in a service it does not.
     */
    private void prefetchHomeSlots(Layout now, KeyList x, Slots slots) {
        int size = x.size();
        slots.begin(now.arrays(), size);
        int[] array = slots.array;
        int[] starts = slots.starts;
        int[] lengths = now.slots();
        Placement homes = now.placement();
        long[] keys = x.keys();
        for (int i = 0, from = x.start(); i < size; i++) {
            long key = keys[from + i];
            int shard = shard(key);
            array[i] = shard;
            starts[i] = homes.of(key, lengths[shard]) * stride;
        }
        // This loop is separate and short, so that the processor has most of a row's loads in flight at once. The JVM
        // does not align arrays to cache lines, so a slot may span two lines, and a wide slot three.
        long[][] arrays = now.arrays();
        int last = stride - 1;
        long fetched = 0;
        for (int i = 0; i < size; i++) {
            long[] words = arrays[array[i]];
            int at = starts[i];
            fetched += words[at] + words[at + last] + (last > WORDS_A_CACHE_LINE ? words[at + last / 2] : 0);
        }
        slots.fetched = fetched;
    }

    private void claimMakingRoom(KeyList x, int from, Slots slots) {
        for (int i = from; i < x.size(); i++) {
            shards[shard(x.key(i))].claim(x.key(i), clock);
            changed.add(x.key(i));
        }
        publish();
        find(x, slots);
        // If this row alone fills a shard, the features that do not fit get scratch slots, whose updates are discarded.
        slots.arrays = slots.arrays.clone();
        slots.arrays[Layout.ABSENT] = new long[x.size() * stride];
        for (int i = 0; i < x.size(); i++) {
            slots.starts[i] = slots.array[i] == Layout.ABSENT ? i * stride + Shard.HEAD_WORDS : slots.starts[i];
        }
    }

    void publish() {
        revision++;
        layout = Layout.of(placement, shards, stride);
    }

    /** Makes readers see other slots than its own. */
    void show(Layout other) {
        layout = other;
    }

    Layout layout() {
        return layout;
    }

    Shard[] shards() {
        return shards;
    }

    ChangedKeys changed() {
        return changed;
    }

    /** Returns a number that changes whenever features may have left. For the writer. */
    public long revision() {
        return revision;
    }

    /** Returns the number of rows that have been claimed. */
    public long clock() {
        return clock;
    }

    /** Drops the features that have not been claimed since the {@link #clock} had this value. */
    public void dropUnseenSince(long row) {
        for (Shard shard : shards) {
            shard.dropUnseenSince(row);
            publish();
        }
    }

    /** The words of state for each feature. */
    public int width() {
        return stride - Shard.HEAD_WORDS;
    }

    /** Makes the table grow by doubling, which is faster but uses up to twice the memory. The cap still holds. */
    @Override
    public void growFast() {
        Arrays.stream(shards).forEach(Shard::growFast);
    }

    @Override
    public void limit(long memoryBytes) {
        for (Shard shard : shards) {
            shard.limit(memoryBytes / SHARDS, clock + 1);
            publish();
        }
    }

    @Override
    public long size() {
        long size = 0;
        for (Shard shard : shards) {
            size += shard.size();
        }
        return size;
    }

    @Override
    public long bytes() {
        long slots = 0;
        for (Shard shard : shards) {
            slots += shard.slots();
        }
        return slots * stride * Long.BYTES;
    }

    @Override
    public long evictions() {
        long evictions = 0;
        for (Shard shard : shards) {
            evictions += shard.evictions();
        }
        return evictions;
    }

    public void write(StateSink out) {
        out.putLong(clock);
        for (Shard shard : shards) {
            shard.write(out);
        }
    }

    public void read(StateReader in) throws IOException {
        read(in, SlotReader.of(width(), word -> true));
    }

    /** Loads a table, and leaves each feature's state to a reader. */
    public void read(StateReader in, SlotReader state) throws IOException {
        clock = in.getLong();
        for (Shard shard : shards) {
            shard.read(in, state);
        }
        publish();
    }

    static int shard(long key) {
        return (int) (key >>> (Long.SIZE - SHARD_BITS));
    }
}
