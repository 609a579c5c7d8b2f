package dev.regretless.table;

import java.util.Arrays;

/** The keys of a {@link FeatureTable} that have been claimed or evicted since some row. A key may be listed twice. */
final class ChangedKeys {
    private static final long NOT_TRACKED = -1;

    private long[] keys = new long[0];
    private int size;
    private long since = NOT_TRACKED;

    /** Empties the list, and tracks the changes after the row with this number. */
    void restart(long row) {
        since = row;
        size = 0;
    }

    void stop() {
        restart(NOT_TRACKED);
        keys = new long[0];
    }

    boolean isTracking() {
        return since != NOT_TRACKED;
    }

    /** Notes that a key is claimed. One that was seen in a later row than {@link #since} is listed already. */
    void claimed(long key, long lastSeen) {
        if (lastSeen <= since) {
            add(key);
        }
    }

    void add(long key) {
        if (isTracking()) {
            keys = size < keys.length ? keys : Arrays.copyOf(keys, Math.max(64, 2 * size));
            keys[size++] = key;
        }
    }

    int size() {
        return size;
    }

    /** Returns the keys in a range of the list. */
    KeyList range(int from, int to) {
        return KeyList.of(Arrays.copyOfRange(keys, from, to));
    }
}
