package dev.regretless.table;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A set of keys in order of arrival, each with a few words beside it. An entry's number counts from the first key ever
 * added and stays the same while the entry lives. At its capacity, the oldest key makes way. For one thread.
 *
 * <p>Entries are in small chunks and the index is in shards. So memory follows the size up and down, and growth never
 * needs a second copy of more than one shard.
 */
public final class KeyRing {
    /** The index holds an entry's number modulo this, which therefore bounds the size. */
    public static final int MAX_CAPACITY = 1 << 30;

    private static final int CHUNK_BITS = 10;
    private static final int SHARD_BITS = 6;
    private static final int MIN_SLOTS = 4;
    private static final double MAX_LOAD = 0.7;
    private static final double MIN_LOAD = 0.15;
    private static final int CODE_BITS = 2;
    private static final int FAR = (1 << CODE_BITS) - 1;
    private static final int REMOVALS_AHEAD = 32;
    private static final long[] NO_CHUNK = {};

    private final int stride;
    private final int capacity;
    private final Placement placement = new Placement();

    /**
     * Open addressing with linear probing. A slot is 0, or an entry's number with its {@link #distanceCode} in the two
     * lowest bits. Reading a key is a cache miss, and the code makes most of them needless.
     */
    private final int[][] shards = new int[1 << SHARD_BITS][MIN_SLOTS];

    private final int[] shardSizes = new int[1 << SHARD_BITS];

    /** Chunk n is at n modulo the length, which is a power of two. */
    private long[][] chunks = {NO_CHUNK};

    private long bytes = ((long) Integer.BYTES * MIN_SLOTS) << SHARD_BITS;
    private long first;
    private int size;

    /** The sum of what was loaded only as a prefetch. Storing it keeps the JIT from removing the loads. */
    @SuppressWarnings("unused")
    private int fetched;

    public KeyRing(int words, int capacity) {
        this.stride = words + 1;
        this.capacity = capacity;
    }

    public int size() {
        return size;
    }

    /** The number of the oldest entry. */
    public long first() {
        return first;
    }

    /** The number that the next entry will get. */
    public long end() {
        return first + size;
    }

    /** Gives the first entry of an empty ring a number other than 0. */
    public void startAt(long entry) {
        first = entry;
    }

    public long bytes() {
        return bytes;
    }

    /** Returns the number of the key's entry, or −1 if the key is absent. */
    public long find(long key) {
        int hash = hash(key);
        int[] shard = shards[shardOf(hash)];
        for (int distance = 0; ; distance++) {
            int slot = shard[(homeOf(hash) + distance) & (shard.length - 1)];
            if (slot == 0) {
                return -1;
            } else if ((slot & FAR) == distanceCode(distance) && key(entryOf(slot)) == key) {
                return entryOf(slot);
            }
        }
    }

    /**
     * Loads the part of the index that a key is in, and changes nothing. Each lookup is a cache miss, and those of
     * several keys overlap only if no branch depends on them.
     */
    public void prefetch(long key) {
        int hash = hash(key);
        int[] shard = shards[shardOf(hash)];
        fetched += shard[homeOf(hash) & (shard.length - 1)];
    }

    /** Adds a key that must be absent, sets its words to 0, and returns the number of its entry. */
    public long add(long key) {
        if (size == capacity) {
            removeFirst();
        }
        long entry = end();
        if (size == 0 || offset(entry) == 0) {
            addChunk(entry);
        }
        size++;
        chunk(entry)[offset(entry)] = key;
        int hash = hash(key);
        int which = shardOf(hash);
        if (++shardSizes[which] > MAX_LOAD * shards[which].length) {
            resize(which, 2 * shards[which].length);
        }
        insert(shards[which], hash, entry);
        return entry;
    }

    public long key(long entry) {
        return chunk(entry)[offset(entry)];
    }

    public long get(long entry, int word) {
        return chunk(entry)[offset(entry) + 1 + word];
    }

    public void set(long entry, int word, long value) {
        chunk(entry)[offset(entry) + 1 + word] = value;
    }

    public void removeFirst() {
        if (first % REMOVALS_AHEAD == 0) {
            for (long entry = first; entry < Math.min(end(), first + REMOVALS_AHEAD); entry++) {
                prefetch(key(entry));
            }
        }
        int hash = hash(key(first));
        int which = shardOf(hash);
        int[] shard = shards[which];
        int mask = shard.length - 1;
        int hole = homeOf(hash) & mask;
        while (entryOf(shard[hole]) != first) {
            hole = (hole + 1) & mask;
        }
        // Close the hole by moving up each later key of the cluster that a search would no longer reach.
        for (int at = (hole + 1) & mask; shard[at] != 0; at = (at + 1) & mask) {
            long entry = entryOf(shard[at]);
            int code = shard[at] & FAR;
            int distance = code < FAR ? code - 1 : (at - homeOf(hash(key(entry)))) & mask;
            int gap = (at - hole) & mask;
            if (distance >= gap) {
                shard[hole] = slot(entry, distance - gap);
                hole = at;
            }
        }
        shard[hole] = 0;
        if (size == 1 || offset(first + 1) == 0) {
            bytes -= (long) Long.BYTES * chunk(first).length;
            chunks[chunkIndex(first)] = NO_CHUNK;
        }
        first++;
        size--;
        if (--shardSizes[which] < MIN_LOAD * shard.length && shard.length > MIN_SLOTS) {
            resize(which, shard.length / 2);
        }
    }

    /** Writes the entries. The first word of each is written as a time, so checksums leave it out. */
    public void write(StateSink out) {
        write(out, entry -> {
            for (int word = 0; word < stride - 1; word++) {
                if (word == 0) {
                    out.putTime(get(entry, word));
                } else {
                    out.putLong(get(entry, word));
                }
            }
        });
    }

    /** Writes the keys, and has {@code words} write what belongs to each entry. */
    public void write(StateSink out, LongConsumer words) {
        out.putLong(first);
        out.putLong(size);
        for (long entry = first; entry < end(); entry++) {
            out.putLong(key(entry));
            words.accept(entry);
        }
    }

    /** Reads the stored words of an entry that has just been added. */
    public interface EntryReader {
        void read(long entry) throws IOException;
    }

    public void read(StateReader in) throws IOException {
        read(in, entry -> {
            for (int word = 0; word < stride - 1; word++) {
                set(entry, word, in.getLong());
            }
        });
    }

    public void read(StateReader in, EntryReader words) throws IOException {
        first = in.getLong();
        StateReader.require(first >= 0 && first < Long.MAX_VALUE / 4, "it holds a count that is out of range");
        for (int left = in.getCount(capacity); left > 0; left--) {
            long key = in.getLong();
            StateReader.require(find(key) < 0, "it holds an id twice");
            words.read(add(key));
        }
    }

    private void addChunk(long entry) {
        long oldest = first >>> CHUNK_BITS;
        long added = entry >>> CHUNK_BITS;
        if (added - oldest >= chunks.length) {
            long[][] old = chunks;
            chunks = new long[2 * old.length][];
            Arrays.fill(chunks, NO_CHUNK);
            for (long n = oldest; n < added; n++) {
                chunks[(int) (n & (chunks.length - 1))] = old[(int) (n & (old.length - 1))];
            }
        }
        chunks[chunkIndex(entry)] = new long[stride << CHUNK_BITS];
        bytes += ((long) Long.BYTES * stride) << CHUNK_BITS;
    }

    private void resize(int which, int slots) {
        int[] resized = new int[slots];
        for (int slot : shards[which]) {
            if (slot != 0) {
                insert(resized, hash(key(entryOf(slot))), entryOf(slot));
            }
        }
        bytes += (long) Integer.BYTES * (slots - shards[which].length);
        shards[which] = resized;
    }

    private static void insert(int[] shard, int hash, long entry) {
        int distance = 0;
        while (shard[(homeOf(hash) + distance) & (shard.length - 1)] != 0) {
            distance++;
        }
        shard[(homeOf(hash) + distance) & (shard.length - 1)] = slot(entry, distance);
    }

    private static int slot(long entry, int distance) {
        return (int) entry << CODE_BITS | distanceCode(distance);
    }

    /** Tells a key in its home slot from one in the next, and from one that is {@link #FAR} from home. */
    private static int distanceCode(int distance) {
        return Math.min(FAR, distance + 1);
    }

    private static int homeOf(int hash) {
        return hash >>> SHARD_BITS;
    }

    private int hash(long key) {
        return placement.of(key, Integer.MAX_VALUE);
    }

    private static int shardOf(int hash) {
        return hash & ((1 << SHARD_BITS) - 1);
    }

    private long entryOf(int slot) {
        return first + (((slot >>> CODE_BITS) - first) & (MAX_CAPACITY - 1));
    }

    private long[] chunk(long entry) {
        return chunks[chunkIndex(entry)];
    }

    private int chunkIndex(long entry) {
        return (int) (entry >>> CHUNK_BITS) & (chunks.length - 1);
    }

    private int offset(long entry) {
        return ((int) entry & ((1 << CHUNK_BITS) - 1)) * stride;
    }
}
