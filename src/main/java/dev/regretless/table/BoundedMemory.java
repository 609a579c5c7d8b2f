package dev.regretless.table;

/**
 * What a learner keeps for its features, within a cap. Only the writer may call these methods, except {@link #holds}.
 */
public interface BoundedMemory {
    /** Returns which of the keys have a slot. Any thread may ask. */
    boolean[] holds(KeyList x);

    /** The number of features that are held. */
    long size();

    long bytes();

    /** The number of features that have been dropped to stay within the cap. */
    long evictions();

    /** Changes the cap, evicting at once if it has to. */
    void limit(long memoryBytes);

    /** Trades memory, up to the cap, for speed while it grows. What is learned stays the same. */
    void growFast();
}
