package dev.regretless.feature;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One part of a {@link FeatureTable}: linear probing over slots of {@code [key, usage, state...]}.
 *
 * <p>Usage packs the row in which a feature was last seen and how often it has been. A full shard drops the eighth of
 * its features with the lowest count ÷ idle time, so a feature seen a hundred times may stay away a hundred times as
 * long as one seen once. Ties go by key, so the choice does not depend on the layout.
 */
final class Shard {
    private static final int HEAD_WORDS = 2;
    private static final int COUNT_BITS = 16;
    private static final long MAX_COUNT = (1 << COUNT_BITS) - 1;
    private static final int MIN_SLOTS = 8;
    private static final int MAX_WORDS = 1 << 30;
    private static final double MAX_LOAD = 0.8;

    private final int stride;
    private final Placement placement = new Placement();
    private volatile Store store;
    private int maxSlots;
    private int size;
    private long evictions;
    private long jammedAt;

    private record Store(long[] words, int slots) {}

    Shard(int width, long memoryBytes) {
        stride = HEAD_WORDS + width;
        maxSlots = slotsIn(memoryBytes);
        store = allocate(MIN_SLOTS);
    }

    boolean locate(long key, Slots into, int feature) {
        Store current = store;
        int at = probe(current, key);
        into.point(feature, current.words, at + HEAD_WORDS);
        return current.words[at] == key;
    }

    /** Returns false if {@code into} needs a fresh look: slots have moved, or there was no room. */
    boolean claim(long key, long now, Slots into, int feature) {
        Store current = store;
        int at = probe(current, key);
        if (current.words[at] == 0) {
            if (size >= room(current.slots)) {
                if (makeRoom(now)) {
                    claim(key, now, into, feature);
                }
                return false;
            }
            current.words[at] = key;
            size++;
        }
        current.words[at + 1] = (now << COUNT_BITS) | Math.min(MAX_COUNT, (current.words[at + 1] & MAX_COUNT) + 1);
        into.point(feature, current.words, at + HEAD_WORDS);
        return true;
    }

    void limit(long memoryBytes, long now) {
        maxSlots = slotsIn(memoryBytes);
        if (size > room(maxSlots)) {
            evict(size - room(maxSlots), now);
        } else if (store.slots > maxSlots) {
            rebuild(maxSlots, at -> true);
        }
    }

    int size() {
        return size;
    }

    long bytes() {
        return (long) store.words.length * Long.BYTES;
    }

    long evictions() {
        return evictions;
    }

    void write(StateSink out) {
        out.putLong(evictions);
        out.putLong(size);
        long[] words = store.words;
        occupied().forEach(at -> out.putMember(words, at, stride));
    }

    void read(StateReader in) throws IOException {
        evictions = in.getLong();
        size = in.getCount(room(maxSlots));
        Store loaded = allocate(Math.min(maxSlots, MIN_SLOTS + size + size / 3));
        for (int i = 0; i < size; i++) {
            long key = in.getLong();
            int at = probe(loaded, key);
            StateReader.require(key != 0 && loaded.words[at] == 0, "it holds a feature twice");
            loaded.words[at] = key;
            loaded.words[at + 1] = in.getLong();
            for (int word = HEAD_WORDS; word < stride; word++) {
                loaded.words[at + word] = Double.doubleToRawLongBits(in.getDouble());
            }
        }
        store = loaded;
    }

    /** The start of the key's slot, or of the empty one where it would go. */
    private int probe(Store in, long key) {
        long[] words = in.words;
        int at = placement.of(key, in.slots) * stride;
        while (words[at] != key && words[at] != 0) {
            at = at + stride == words.length ? 0 : at + stride;
        }
        return at;
    }

    private boolean makeRoom(long now) {
        if (size < room(maxSlots)) {
            rebuild(Math.min(maxSlots, MIN_SLOTS + store.slots + store.slots / 3), at -> true);
        } else if (jammedAt != now) {
            evict(Math.max(1, size / 8), now);
            jammedAt = size < room(maxSlots) ? 0 : now;
        }
        return size < room(store.slots);
    }

    /** Drops the {@code count} features of least worth, but none that the current row has claimed. */
    private void evict(int count, long now) {
        long[] words = store.words;
        double[] worths =
                occupied().mapToDouble(at -> worth(words[at + 1], now)).sorted().toArray();
        double cut = Math.min(worths[count - 1], Double.MAX_VALUE);
        long below = Arrays.stream(worths).filter(worth -> worth < cut).count();
        long lastTiedKey = occupied()
                .filter(at -> worth(words[at + 1], now) == cut)
                .mapToLong(at -> words[at])
                .sorted()
                .limit(count - below)
                .max()
                .orElse(0);
        int before = size;
        rebuild(maxSlots, at -> {
            double worth = worth(words[at + 1], now);
            return worth > cut || (worth == cut && words[at] > lastTiedKey);
        });
        evictions += before - size;
    }

    private static double worth(long usage, long now) {
        return (double) (usage & MAX_COUNT) / (double) (now - (usage >>> COUNT_BITS));
    }

    private void rebuild(int slots, IntPredicate keep) {
        long[] words = store.words;
        Store fresh = allocate(slots);
        int kept = 0;
        for (int at = 0; at < words.length; at += stride) {
            if (words[at] != 0 && keep.test(at)) {
                System.arraycopy(words, at, fresh.words, probe(fresh, words[at]), stride);
                kept++;
            }
        }
        size = kept;
        store = fresh;
    }

    private IntStream occupied() {
        Store current = store;
        return IntStream.range(0, current.slots).map(slot -> slot * stride).filter(at -> current.words[at] != 0);
    }

    private Store allocate(int slots) {
        return new Store(new long[slots * stride], slots);
    }

    private int slotsIn(long memoryBytes) {
        return (int) Math.max(MIN_SLOTS, Math.min(MAX_WORDS, memoryBytes / Long.BYTES) / stride);
    }

    private static int room(int slots) {
        return (int) (slots * MAX_LOAD);
    }
}
