package dev.regretless.model;

import java.util.List;

/** The rows that a model has skipped for the newest undone range, not counting those that an earlier range covers. */
public final class LeftOut {
    private long count;
    private long firstVersion;
    private long lastVersion;

    LeftOut() {}

    static boolean isIn(List<EventRange> ranges, long version, long time, long key) {
        return !ranges.isEmpty() && ranges.stream().anyMatch(range -> range.contains(version, time, key));
    }

    /** Adds a row that was skipped. */
    void add(List<EventRange> undone, long version, long time, long key) {
        if (!isIn(undone.subList(0, undone.size() - 1), version, time, key)) {
            firstVersion = count++ == 0 ? version : firstVersion;
            lastVersion = version;
        }
    }

    public long count() {
        return count;
    }

    /** The shortest range of versions that has them all, or {@link EventRange#NONE}. */
    public EventRange versions() {
        return count == 0 ? EventRange.NONE : new EventRange(false, firstVersion - 1, lastVersion);
    }
}
