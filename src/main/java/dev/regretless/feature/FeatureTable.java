package dev.regretless.feature;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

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

    private final int width;
    private final long[] nothing;
    private final Shard[] shards = new Shard[1 << SHARD_BITS];
    /** Rows claimed so far, by which staleness is measured. */
    private long clock;

    /** A table with {@code width} doubles a feature. */
    public FeatureTable(int width, long memoryBytes) {
        this.width = width;
        this.nothing = new long[width];
        Arrays.setAll(shards, s -> new Shard(width, memoryBytes / shards.length));
    }

    /** Looks up each feature and changes nothing. Any thread may call it. */
    public Slots find(Features x) {
        return find(x, new Slots());
    }

    /** The same, into slots that are reused. */
    public Slots find(Features x, Slots slots) {
        slots.reserve(x.size());
        for (int i = 0; i < x.size(); i++) {
            if (!shard(x.key(i)).locate(x.key(i), slots, i)) {
                slots.point(i, nothing, 0);
            }
        }
        return slots;
    }

    /** Gives each feature a slot that may be written, and counts it as seen. For the writer alone. */
    public void claim(Features x, Slots slots) {
        clock++;
        slots.reserve(x.size());
        boolean moved = false;
        for (int i = 0; i < x.size(); i++) {
            moved |= !shard(x.key(i)).claim(x.key(i), clock, slots, i);
        }
        for (int i = 0; moved && i < x.size(); i++) {
            if (!shard(x.key(i)).locate(x.key(i), slots, i)) {
                // This row alone fills the shard. The feature is learned from and forgotten.
                slots.point(i, new long[width], 0);
            }
        }
    }

    /** Changes the cap, evicting at once if it has to. */
    public void limit(long memoryBytes) {
        for (Shard shard : shards) {
            shard.limit(memoryBytes / shards.length, clock + 1);
        }
    }

    public long size() {
        return Arrays.stream(shards).mapToLong(Shard::size).sum();
    }

    public long bytes() {
        return Arrays.stream(shards).mapToLong(Shard::bytes).sum();
    }

    public long evictions() {
        return Arrays.stream(shards).mapToLong(Shard::evictions).sum();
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
    }

    private Shard shard(long key) {
        return shards[(int) (key >>> (Long.SIZE - SHARD_BITS))];
    }
}
