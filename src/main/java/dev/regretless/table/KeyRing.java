package dev.regretless.table;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * A set of keys in order of arrival, each with a few words beside it. An entry's number counts from the first key ever
 * added and stays the same while the entry lives. Memory grows with the size, up to a capacity at which the oldest key
 * makes way. For one thread.
 */
public final class KeyRing {
    private static final int FIRST_SLOTS = 16;

    private final int stride;
    private final int capacity;
    private final Placement placement = new Placement();
    /** Entry n is at n modulo the number of slots, which is a power of two. */
    private long[] entries;
    /** Open addressing with linear probing: an entry's slot plus one, or 0. */
    private int[] index = new int[2 * FIRST_SLOTS];

    private int mask = FIRST_SLOTS - 1;
    private long first;
    private int size;

    public KeyRing(int words, int capacity) {
        this.stride = words + 1;
        this.capacity = capacity;
        this.entries = new long[FIRST_SLOTS * stride];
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

    public long bytes() {
        return (long) entries.length * Long.BYTES + (long) index.length * Integer.BYTES;
    }

    /** The key's entry, or −1. */
    public long find(long key) {
        int slot = index[probe(key)] - 1;
        return slot < 0 ? -1 : first + ((slot - first) & mask);
    }

    /** Adds a key that is not here, with words of 0, and returns its entry. */
    public long add(long key) {
        if (size == capacity) {
            removeFirst();
        } else if (size > mask) {
            grow();
        }
        long entry = first + size++;
        Arrays.fill(entries, start(entry), start(entry) + stride, 0);
        entries[start(entry)] = key;
        index[probe(key)] = (int) (entry & mask) + 1;
        return entry;
    }

    public long key(long entry) {
        return entries[start(entry)];
    }

    public long get(long entry, int word) {
        return entries[start(entry) + 1 + word];
    }

    public void set(long entry, int word, long value) {
        entries[start(entry) + 1 + word] = value;
    }

    public void removeFirst() {
        int hole = probe(key(first));
        // Close the hole: move up each later key of the run that a search would no longer reach.
        for (int at = next(hole); index[at] != 0; at = next(at)) {
            int home = placement.of(entries[(index[at] - 1) * stride], index.length);
            if (((at - home) & (index.length - 1)) >= ((at - hole) & (index.length - 1))) {
                index[hole] = index[at];
                hole = at;
            }
        }
        index[hole] = 0;
        first++;
        size--;
    }

    /** Removes the oldest entries while their first word, which must be a time, is at most {@code time}. */
    public void removeThrough(long time) {
        while (size > 0 && get(first, 0) <= time) {
            removeFirst();
        }
    }

    /** Writes the entries. The first word of each is taken for a time. */
    public void write(StateSink out) {
        out.putLong(first);
        out.putLong(size);
        for (long entry = first; entry < first + size; entry++) {
            out.putLong(key(entry));
            for (int word = 0; word < stride - 1; word++) {
                if (word == 0) {
                    out.putTime(get(entry, word));
                } else {
                    out.putLong(get(entry, word));
                }
            }
        }
    }

    public void read(StateReader in) throws IOException {
        first = in.getLong();
        StateReader.require(first >= 0 && first < Long.MAX_VALUE / 2, "it holds a count that is out of range");
        for (int left = in.getCount(capacity); left > 0; left--) {
            long key = in.getLong();
            StateReader.require(find(key) < 0, "it holds an id twice");
            long entry = add(key);
            for (int word = 0; word < stride - 1; word++) {
                set(entry, word, in.getLong());
            }
        }
    }

    private void grow() {
        long[] old = entries;
        int oldMask = mask;
        mask = 2 * mask + 1;
        entries = new long[(mask + 1) * stride];
        index = new int[2 * (mask + 1)];
        for (long entry = first; entry < first + size; entry++) {
            System.arraycopy(old, (int) (entry & oldMask) * stride, entries, start(entry), stride);
            index[probe(key(entry))] = (int) (entry & mask) + 1;
        }
    }

    private int probe(long key) {
        int at = placement.of(key, index.length);
        while (index[at] != 0 && entries[(index[at] - 1) * stride] != key) {
            at = next(at);
        }
        return at;
    }

    private int next(int at) {
        return (at + 1) & (index.length - 1);
    }

    private int start(long entry) {
        return (int) (entry & mask) * stride;
    }
}
