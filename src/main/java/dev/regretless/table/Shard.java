package dev.regretless.table;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One part of a {@link FeatureTable}, which uses linear probing over slots of {@code [key, usage, state...]}.
 *
 * <p>The usage word packs the number of the row in which the feature was last seen and the number of times that it has
 * been seen. A full shard evicts an eighth of its features, which {@link Eviction} chooses.
 */
final class Shard {
    static final int HEAD_WORDS = 2;
    private static final int COUNT_BITS = 16;
    private static final long MAX_COUNT = (1 << COUNT_BITS) - 1;
    /** In a copy, which has no use for the usage word, this one marks a feature that is to be dropped. */
    private static final long MARKED = -1;

    private static final int MIN_SLOTS = 8;
    private static final int MAX_WORDS = 1 << 30;
    private static final double MAX_LOAD = 0.8;

    /** Below this many slots, short probes matter more than memory, so the shard keeps a low load factor. */
    private static final int SMALL_SLOTS = 4096;

    private static final double SMALL_LOAD = 0.35;

    private final int stride;
    private final Placement placement;
    private final ChangedKeys changed;
    private long[] words;
    private int slots;
    private int maxSlots;
    private int size;
    private long evictions;
    private long evictionFailedAt;
    private boolean growsFast;

    Shard(int stride, Placement placement, long memoryBytes, ChangedKeys changed) {
        this.stride = stride;
        this.changed = changed;
        this.placement = placement;
        maxSlots = slotsIn(memoryBytes);
        allocate(MIN_SLOTS);
    }

    /** The start of the key's slot, or of the empty one where it would go, searching from {@code home}. */
    static int probe(long[] words, int home, int stride, long key) {
        int at = home;
        while (words[at] != key && words[at] != 0) {
            at = at + stride == words.length ? 0 : at + stride;
        }
        return at;
    }

    static long lastSeen(long[] words, int at) {
        return words[at + 1] >>> COUNT_BITS;
    }

    static int timesSeen(long[] words, int at) {
        return (int) (words[at + 1] & MAX_COUNT);
    }

    static void markSeen(long[] words, int at, long now) {
        words[at + 1] = (now << COUNT_BITS) | Math.min((int) MAX_COUNT, timesSeen(words, at) + 1);
    }

    static void countSeen(long[] words, int at, int more) {
        words[at + 1] += Math.min(more, (int) MAX_COUNT - timesSeen(words, at));
    }

    /** Puts the key in an empty slot, or returns false if the shard must grow or evict first. */
    boolean occupy(int at, long key) {
        if (size >= (slots < Math.min(SMALL_SLOTS, maxSlots) ? (int) (slots * SMALL_LOAD) : room(slots))) {
            return false;
        }
        words[at] = key;
        size++;
        return true;
    }

    /** Counts the key as seen, if there is room or it can be made. The slots may move to a new array. */
    void claim(long key, long now) {
        int at = probe(key);
        if (words[at] == key || occupy(at, key)) {
            markSeen(words, at, now);
        } else if (makeRoom(now)) {
            claim(key, now);
        }
    }

    /** Makes an empty shard large enough for so many features. */
    void reserve(int features) {
        allocate((int) Math.min(maxSlots, slotsFor(features)));
    }

    static long slotsFor(long features) {
        return MIN_SLOTS + features + features / 3;
    }

    /**
     * Sets a feature's state, from its key at {@code from} and the words after it. For a copy, as are the next four.
     */
    void put(long[] source, int from) {
        int at = slotFor(source[from]);
        words[at + 1] = 0;
        System.arraycopy(source, from + 1, words, at + HEAD_WORDS, stride - HEAD_WORDS);
    }

    void mark(long key) {
        int at = slotFor(key);
        words[at + 1] = MARKED;
    }

    boolean markIfHeld(long key) {
        int at = probe(key);
        if (words[at] == key) {
            words[at + 1] = MARKED;
        }
        return words[at] == key;
    }

    static boolean isMarked(long[] words, int at) {
        return words[at + 1] == MARKED;
    }

    void dropMarked() {
        long[] old = words;
        rebuild(slots, at -> !isMarked(old, at));
    }

    private int slotFor(long key) {
        int at = probe(key);
        if (words[at] == key || occupy(at, key)) {
            return at;
        }
        if (slots == maxSlots) {
            throw new IllegalStateException("the copy of a table is full");
        }
        grow();
        return slotFor(key);
    }

    void dropUnseenSince(long row) {
        long[] old = words;
        if (occupied().anyMatch(at -> lastSeen(old, at) <= row)) {
            keepOnly(slots, at -> lastSeen(old, at) > row);
        }
    }

    void growFast() {
        growsFast = true;
    }

    void limit(long memoryBytes, long now) {
        maxSlots = slotsIn(memoryBytes);
        if (size > room(maxSlots)) {
            evict(size - room(maxSlots), now);
        } else if (slots > maxSlots) {
            rebuild(maxSlots, at -> true);
        }
    }

    int size() {
        return size;
    }

    long[] words() {
        return words;
    }

    int slots() {
        return slots;
    }

    long evictions() {
        return evictions;
    }

    void write(StateSink out) {
        out.putLong(evictions);
        out.putLong(size);
        occupied().forEach(at -> out.putMember(words, at, stride));
    }

    void read(StateReader in, SlotReader state) throws IOException {
        evictions = in.getLong();
        size = in.getCount(room(maxSlots));
        reserve(size);
        for (int i = 0; i < size; i++) {
            long key = in.getLong();
            int at = probe(key);
            StateReader.require(key != 0 && words[at] == 0, "it holds a feature twice");
            words[at] = key;
            words[at + 1] = in.getLong();
            state.read(in, new Slot(words, at + HEAD_WORDS));
        }
    }

    int probe(long key) {
        return probe(words, placement.of(key, slots) * stride, stride, key);
    }

    private void grow() {
        int more = growsFast || 2 * slots <= SMALL_SLOTS ? slots : slots / 8;
        rebuild(Math.min(maxSlots, slots + more), at -> true);
    }

    private boolean makeRoom(long now) {
        if (size < room(maxSlots)) {
            grow();
        } else if (evictionFailedAt != now) {
            evict(Math.max(1, size / 8), now);
            evictionFailedAt = size < room(maxSlots) ? 0 : now;
        }
        return size < room(maxSlots);
    }

    /** Evicts the {@code count} features with the lowest priority, but none that the current row has claimed. */
    private void evict(int count, long now) {
        int before = size;
        keepOnly(maxSlots, Eviction.survivors(words, stride, size, count, now));
        evictions += before - size;
    }

    /** Moves the features that pass a test to a new array, and lists the others as changed. */
    private void keepOnly(int newSlots, IntPredicate keep) {
        long[] old = words;
        rebuild(newSlots, at -> {
            boolean kept = keep.test(at);
            if (!kept) {
                changed.add(old[at]);
            }
            return kept;
        });
    }

    private void rebuild(int newSlots, IntPredicate keep) {
        long[] old = words;
        allocate(newSlots);
        size = 0;
        for (int at = 0; at < old.length; at += stride) {
            if (old[at] != 0 && keep.test(at)) {
                System.arraycopy(old, at, words, probe(old[at]), stride);
                size++;
            }
        }
    }

    private IntStream occupied() {
        return IntStream.range(0, slots).map(slot -> slot * stride).filter(at -> words[at] != 0);
    }

    private void allocate(int newSlots) {
        words = new long[newSlots * stride];
        slots = newSlots;
    }

    private int slotsIn(long memoryBytes) {
        return (int) Math.max(MIN_SLOTS, Math.min(MAX_WORDS, memoryBytes / Long.BYTES) / stride);
    }

    private static int room(int slots) {
        return (int) (slots * MAX_LOAD);
    }
}
