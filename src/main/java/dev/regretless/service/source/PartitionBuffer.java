package dev.regretless.service.source;

import dev.regretless.feature.Example;
import dev.regretless.format.request.Message;
import dev.regretless.log.Topic;
import dev.regretless.predict.SourceSettings;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages that have been fetched from one partition and not applied yet. Each is ordered by the earliest time
 * among itself and those behind it. That is a time which the partition is known to have reached, and one message from a
 * clock that is ahead does not hold up the others.
 */
final class PartitionBuffer {
    /** Until the partition's end has been fetched, a step leaves this many messages, whose times order those before. */
    private static final int LOOK_AHEAD = 64;

    private static final int FIRST_MESSAGES = 7;
    private static final int ENTRY_BYTES = 120;
    private static final long MAX_BYTES = 1 << 20;

    /** A message that happened this lately is live, and no part of a backfill. */
    private static final long LIVE_MILLIS = 10_000;

    private final int partition;
    private final SourceSettings source;
    private final List<Entry> entries = new ArrayList<>();
    private long[] order = new long[0];
    private long start;
    private long next;
    private long bytes;
    /** Whether all that can be read has been fetched, and whether more is waiting in an open transaction. */
    private boolean atEnd;

    private boolean inTransaction;
    private boolean atGap;
    private long reached;
    private long settledEnd;
    private int taken;

    /**
     * The milliseconds by which other partitions may be read ahead of this one in the present step. While that is not
     * 0, the step takes no message from this partition.
     */
    private long postponed;

    /** A message and its time, which is 0 if that cannot be told. */
    record Entry(Message message, long time, boolean untimed, boolean live) {}

    /** Begins where the model stands. */
    PartitionBuffer(int partition, SourceSettings source, SourceStatus.Partition applied) {
        this.partition = partition;
        this.source = source;
        this.start = applied.offset();
        this.next = applied.offset();
        this.reached = applied.time();
    }

    /** The offset of the first message in this buffer, which is where the model stood after the last step. */
    long start() {
        return start;
    }

    /** The offset to fetch from. */
    long next() {
        return next;
    }

    /** The heap that it holds. */
    long heapBytes() {
        return bytes + (long) ENTRY_BYTES * entries.size();
    }

    boolean hasRoom(int mostMessages) {
        return entries.size() < mostMessages && bytes < MAX_BYTES;
    }

    /** Whether no step can take a message until more have been fetched, and the brokers have more. */
    boolean isStarved(Topic.Extent extent) {
        return entries.size() <= LOOK_AHEAD && next < extent.stableEnds().get(partition);
    }

    /** {@code extent} is as the brokers last gave it, and {@code now} is in epoch milliseconds. */
    void add(Topic.Fetch fetch, Topic.Extent extent, long now) {
        for (Topic.Message fetched : fetch.messages()) {
            var message = Message.of(partition, fetched, source, now);
            boolean untimed = message.time() == Example.NO_TIME;
            long time = untimed ? message.recordTime() : Math.min(message.time(), now);
            entries.add(new Entry(message, time, untimed, now - time < LIVE_MILLIS));
            bytes += message.value().length;
        }
        next = fetch.next();
        atGap &= fetch.messages().isEmpty();
        atEnd = fetch.atEnd() && next >= extent.stableEnds().get(partition);
        inTransaction = next < extent.ends().get(partition);
    }

    /**
     * Begins a fetch, before which its end is not known.
     *
     * @param settled no message from this offset on is taken yet, unless it is live
     */
    void beginFetch(long settled) {
        settledEnd = settled;
        atEnd = false;
    }

    /** Says that the messages after those that it has are gone. */
    void endAtGap() {
        atGap = true;
    }

    /**
     * Begins a step, with nothing taken. Unless {@code postponeBy} is 0, the other partitions go ahead by that long.
     */
    void rewind(long postponeBy) {
        taken = 0;
        postponed = postponeBy;
        order = order.length < entries.size() ? new long[2 * entries.size()] : order;
        // A few messages from before the time that has been reached are late already, and must not hold it back.
        long late =
                entries.stream().filter(it -> it.time > 0 && it.time < reached).count();
        long floor = 2 * late > entries.size() ? 1 : Math.max(1, reached);
        long earliest = Long.MAX_VALUE;
        for (int at = entries.size() - 1; at >= 0; at--) {
            long time = entries.get(at).time;
            earliest = time >= floor ? Math.min(earliest, time) : earliest;
            order[at] = earliest;
        }

        // A message whose time cannot be told may be as early as the one before it.
        for (int at = 0; at < entries.size(); at++) {
            boolean known = order[at] < Long.MAX_VALUE && entries.get(at).time > 0;
            order[at] = known ? order[at] : at == 0 ? reached : order[at - 1];
        }
    }

    /** Whether this step may take another message. */
    boolean hasNext() {
        int ahead = atEnd || atGap ? 0 : bytes < MAX_BYTES ? LOOK_AHEAD : Math.min(LOOK_AHEAD, entries.size() / 2);
        return postponed == 0
                && taken < entries.size() - ahead
                && (entries.get(taken).live || entries.get(taken).message.offset() < settledEnd);
    }

    /** Whether this step has taken all that can be read of the partition. */
    boolean isCaughtUp() {
        return atEnd && taken == entries.size();
    }

    /** No message that is still to be taken is known to be earlier. */
    long nextTime() {
        return postponed + (taken < entries.size() ? order[taken] : taken > 0 ? order[taken - 1] : reached);
    }

    /** Takes the next message into this step. */
    Entry take() {
        return entries.get(taken++);
    }

    /** Returns what this step does here, or null if nothing is known of the partition yet. */
    SourceStep.@Nullable Move move() {
        return entries.isEmpty() && !atEnd
                ? null
                : new SourceStep.Move(partition, start, to(), firstTime(), nextTime(), isCaughtUp() && !inTransaction);
    }

    /** The median of the first few, so that an old message which is delivered again does not hide a gap before it. */
    private long firstTime() {
        long[] first = entries.stream()
                .mapToLong(Entry::time)
                .filter(time -> time > 0)
                .limit(FIRST_MESSAGES)
                .sorted()
                .toArray();
        return first.length < 2 ? Long.MAX_VALUE : first[first.length / 2];
    }

    private long to() {
        return taken < entries.size() ? entries.get(taken).message.offset() : next;
    }

    /** Ends a step that the model has applied. */
    void dropTaken() {
        if (move() != null) {
            start = to();
            reached = taken > 0 ? order[taken - 1] : reached;
            List<Entry> applied = entries.subList(0, taken);
            applied.forEach(entry -> bytes -= entry.message.value().length);
            applied.clear();
            taken = 0;
        }
    }
}
