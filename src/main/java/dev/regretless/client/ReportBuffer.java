package dev.regretless.client;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * One model's reports, from when they are accepted until they are delivered or lost. Its lock is held only to move a
 * few references.
 *
 * <p>A lost click would have its impression learned as a non-click. A lost impression or example biases nothing, if
 * the choice does not depend on its label. So those may fill only three quarters of the buffer, and give way to clicks.
 */
final class ReportBuffer {
    private static final int ROW_OVERHEAD_BYTES = 32;

    /** So many bytes of reports are worth a request at once. */
    private static final long BATCH_BYTES = 1 << 19;

    private final long capacity;
    private final Map<Feed, Lane> lanes = new EnumMap<>(Feed.class);
    private long bytes;
    private long waiting;
    private long delivered;
    private long lost;
    private long accepted;

    /** The reports whose numbers are below this have been flushed. */
    private long flushedEnd;

    private boolean closed;

    record Counts(long waiting, long delivered, long lost) {}

    /** @param number its place among all the reports that have been accepted */
    private record Row(byte[] json, long number) {}

    /** One feed's rows, oldest first. The first {@code sending} of them are in a batch, and must stay as they are. */
    private static final class Lane {
        final Deque<Row> rows = new ArrayDeque<>();
        int sending;
    }

    ReportBuffer(long capacity) {
        this.capacity = capacity;
        Stream.of(Feed.values()).forEach(feed -> lanes.put(feed, new Lane()));
    }

    /** Returns false if the row is lost. */
    synchronized boolean offer(Feed feed, byte[] json) {
        if (feed == Feed.CLICKS) {
            evictFrom(lane(Feed.EXAMPLES));
            evictFrom(lane(Feed.IMPRESSIONS));
        }
        if (closed || bytes >= (feed == Feed.CLICKS ? capacity : capacity - capacity / 4)) {
            lost++;
            return false;
        }
        lane(feed).rows.addLast(new Row(json, accepted++));
        boolean hadBatch = hasBatch();
        bytes += json.length + ROW_OVERHEAD_BYTES;
        waiting++;
        if (!hadBatch && hasBatch()) {
            notifyAll();
        }
        return true;
    }

    private boolean hasBatch() {
        return bytes >= Math.min(BATCH_BYTES, capacity / 4);
    }

    /** Lets reports gather until the deadline, unless they make a batch or are flushed before it. */
    synchronized void gather(long deadline) {
        await(() -> closed || hasBatch() || holdsAnyBefore(flushedEnd), deadline);
    }

    private void evictFrom(Lane lane) {
        while (bytes >= capacity && lane.rows.size() > lane.sending) {
            release(lane.rows.removeLast());
            lost++;
        }
    }

    /** Returns a feed's oldest rows, within two bounds. They stay in the buffer until {@link #finish}. */
    synchronized List<byte[]> peek(Feed feed, int mostRows, long enoughBytes) {
        var batch = new ArrayList<byte[]>();
        long size = 0;
        for (Iterator<Row> rows = lane(feed).rows.iterator();
                rows.hasNext() && batch.size() < mostRows && size < enoughBytes; ) {
            byte[] json = rows.next().json;
            batch.add(json);
            size += json.length;
        }
        lane(feed).sending = batch.size();
        return batch;
    }

    /** Removes the rows that were last peeked at, of which so many did not get through. */
    synchronized void finish(Feed feed, int lostRows) {
        Lane lane = lane(feed);
        if (!closed) {
            delivered += lane.sending - lostRows;
            lost += lostRows;
        }
        for (; lane.sending > 0; lane.sending--) {
            release(lane.rows.removeFirst());
        }
        notifyAll();
    }

    /** Returns what waits for the rows that are here now to leave, and says whether they have by the deadline. */
    synchronized BooleanSupplier flush(long deadline) {
        long end = accepted;
        flushedEnd = end;
        notifyAll();
        return () -> await(() -> !holdsAnyBefore(end), deadline);
    }

    private boolean holdsAnyBefore(long end) {
        return lanes.values().stream().anyMatch(lane -> !lane.rows.isEmpty() && lane.rows.getFirst().number < end);
    }

    private synchronized boolean await(BooleanSupplier condition, long deadline) {
        try {
            while (!condition.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Counts all its rows as lost, and any that are offered later. */
    synchronized void close() {
        closed = true;
        lost += waiting;
        waiting = 0;
        lanes.replaceAll((feed, full) -> new Lane());
        notifyAll();
    }

    synchronized Counts counts() {
        return new Counts(waiting, delivered, lost);
    }

    private void release(Row row) {
        bytes -= row.json.length + ROW_OVERHEAD_BYTES;
        waiting--;
    }

    private Lane lane(Feed feed) {
        return requireNonNull(lanes.get(feed));
    }
}
