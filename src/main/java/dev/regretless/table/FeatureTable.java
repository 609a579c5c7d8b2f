package dev.regretless.table;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * A few doubles of state for each 64-bit key, under a memory cap. One thread writes, and any number read with no lock.
 *
 * <p>Keys are dealt by their top bits to 64 shards. Within one array a slot never moves or changes owner: growth and
 * eviction fill a new array for one shard and then publish it. So a reader may see an old value but never another
 * feature's, and no pause or spare memory is larger than a 64th of the table. A new slot is all zeros, which each user
 * must take as "nothing known".
 */
public final class FeatureTable {
    private static final int SHARD_BITS = 6;

    private static final int SHARDS = 1 << SHARD_BITS;

    /** The number of the array that stands in for the features that are not held. */
    private static final int ABSENT = SHARDS;

    private static final int WORDS_A_CACHE_LINE = 8;

    private final int stride;
    private final Placement placement = new Placement();
    private final Shard[] shards = new Shard[SHARDS];
    private volatile Layout layout;

    /** Rows claimed so far, by which staleness is measured. */
    private long clock;

    /** Each shard's array and its number of slots, as they were at one moment. */
    private record Layout(long[][] arrays, int[] slots) {}

    /** A table with {@code width} doubles a feature. */
    public FeatureTable(int width, long memoryBytes) {
        stride = Shard.HEAD_WORDS + width;
        Arrays.setAll(shards, s -> new Shard(stride, placement, memoryBytes / SHARDS));
        publish();
    }

    /** Looks up each feature and changes nothing. Any thread may call it. */
    public Slots find(KeyList x) {
        return find(x, new Slots());
    }

    /** The same, into slots that are reused. */
    public Slots find(KeyList x, Slots slots) {
        aim(x, slots);
        long[][] arrays = slots.arrays;
        int[] array = slots.array;
        int[] starts = slots.starts;
        long[] keys = x.keys();
        for (int i = 0, size = x.size(); i < size; i++) {
            long[] words = arrays[array[i]];
            int at = Shard.probe(words, starts[i], stride, keys[i]);
            boolean held = words[at] == keys[i];
            array[i] = held ? array[i] : ABSENT;
            starts[i] = held ? at + Shard.HEAD_WORDS : 0;
        }
        return slots;
    }

    /** Gives each feature a slot that may be written, and counts it as seen. For the writer alone. */
    public void claim(KeyList x, Slots slots) {
        long now = ++clock;
        aim(x, slots);
        long[][] arrays = slots.arrays;
        int[] array = slots.array;
        int[] starts = slots.starts;
        long[] keys = x.keys();
        for (int i = 0, size = x.size(); i < size; i++) {
            long[] words = arrays[array[i]];
            int at = starts[i];
            if (words[at] != keys[i]) {
                at = Shard.probe(words, at, stride, keys[i]);
                if (words[at] == 0 && !shards[array[i]].occupy(at, keys[i])) {
                    claimMakingRoom(x, i, slots);
                    return;
                }
            }
            Shard.markSeen(words, at, now);
            starts[i] = at + Shard.HEAD_WORDS;
        }
    }

    /** Points at where each search starts, and reads there. With no branch between them, the cache misses overlap. */
    private void aim(KeyList x, Slots slots) {
        Layout now = layout;
        int size = x.size();
        slots.begin(now.arrays, size);
        int[] array = slots.array;
        int[] starts = slots.starts;
        int[] lengths = now.slots;
        long[] keys = x.keys();
        for (int i = 0; i < size; i++) {
            int shard = shard(keys[i]);
            array[i] = shard;
            starts[i] = placement.of(keys[i], lengths[shard]) * stride;
        }
        // A loop of its own, so short that the processor has most of a row's reads under way at once. The JVM does not
        // align an array to cache lines, so a slot may lie across two, or a wide one across three.
        long[][] arrays = now.arrays;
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
            shards[shard(x.keys()[i])].claim(x.keys()[i], clock);
        }
        publish();
        find(x, slots);
        // Where this row alone fills a shard, a feature is learned from and forgotten.
        slots.arrays = slots.arrays.clone();
        slots.arrays[ABSENT] = new long[x.size() * stride];
        for (int i = 0; i < x.size(); i++) {
            slots.starts[i] = slots.array[i] == ABSENT ? i * stride : slots.starts[i];
        }
    }

    private void publish() {
        var next = new Layout(new long[SHARDS + 1][], new int[SHARDS]);
        Arrays.setAll(next.arrays, s -> s == ABSENT ? new long[stride] : shards[s].words());
        Arrays.setAll(next.slots, s -> shards[s].slots());
        layout = next;
    }

    /** From now on it grows by doubling, which is faster and takes up to twice the memory. The cap still holds. */
    public void growFast() {
        Arrays.stream(shards).forEach(Shard::growFast);
    }

    /** Changes the cap, evicting at once if it has to. */
    public void limit(long memoryBytes) {
        for (Shard shard : shards) {
            shard.limit(memoryBytes / SHARDS, clock + 1);
            publish();
        }
    }

    public long size() {
        return sum(Shard::size);
    }

    public long bytes() {
        return sum(shard -> (long) shard.words().length * Long.BYTES);
    }

    public long evictions() {
        return sum(Shard::evictions);
    }

    private long sum(ToLongFunction<Shard> figure) {
        return Arrays.stream(shards).mapToLong(figure).sum();
    }

    public void write(StateSink out) {
        out.putLong(clock);
        for (Shard shard : shards) {
            shard.write(out);
        }
    }

    public void read(StateReader in) throws IOException {
        clock = in.getLong();
        for (Shard shard : shards) {
            shard.read(in);
        }
        publish();
    }

    private static int shard(long key) {
        return (int) (key >>> (Long.SIZE - SHARD_BITS));
    }
}
