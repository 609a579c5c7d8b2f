package dev.regretless.follow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** What the copies in one follower have in common: the heap, and the knowledge of which models have gone. */
public final class Copies {
    /** The rest of the heap is for the program that scores. */
    private static final double MOST_OF_HEAP = 0.8;

    private static final long MIN_SPARE_BYTES = 32L << 20;
    private static final int REMEMBERED_DELETIONS = 1000;

    private final long heapBytes;
    private final Map<ModelCopy, Long> held = new HashMap<>();
    private final Deque<Long> deletedStamps = new ArrayDeque<>();

    public Copies() {
        this(Runtime.getRuntime().maxMemory());
    }

    Copies(long heapBytes) {
        this.heapBytes = heapBytes;
    }

    /** Whether one copy could hold so many bytes in all, beside the others. */
    synchronized boolean fits(ModelCopy copy, long bytes) {
        return othersThan(copy) + bytes
                <= Math.min((long) (MOST_OF_HEAP * (double) heapBytes), heapBytes - MIN_SPARE_BYTES);
    }

    /**
     * Sets so many bytes aside for a copy, or refuses, since running out of heap would harm the program around it too.
     */
    synchronized void claim(ModelCopy copy, long bytes) throws UnusableWeights {
        if (!fits(copy, bytes)) {
            throw new UnusableWeights("its weights take " + (bytes >> 20)
                    + " MiB with those that they replace, other models take " + (othersThan(copy) >> 20)
                    + " MiB, and the heap has " + (heapBytes >> 20) + " MiB in all; give this process a larger heap");
        }
        hold(copy, bytes);
    }

    /** Notes what a copy really holds. */
    synchronized void hold(ModelCopy copy, long bytes) {
        held.compute(copy, (same, old) -> bytes == 0 ? null : bytes);
    }

    private long othersThan(ModelCopy copy) {
        return held.values().stream().mapToLong(Long::longValue).sum() - held.getOrDefault(copy, 0L);
    }

    synchronized void noteDeleted(Cursor last) {
        deletedStamps.addLast(last.stamp());
        if (deletedStamps.size() > REMEMBERED_DELETIONS) {
            deletedStamps.removeFirst();
        }
    }

    /** Whether the model that a cursor is from was followed here until it was deleted or replaced. */
    public synchronized boolean hasDeleted(Cursor cursor) {
        return deletedStamps.stream().anyMatch(cursor::isOf);
    }
}
