package dev.regretless.follow;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import dev.regretless.table.FeatureTable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Answers the followers of one model, each on a thread that may block. Deltas are cut when a follower wants one, and
 * once for all of them. No lock that learning needs is held while anything is sent.
 */
public final class WeightsFeed {
    private static final long CUT_EVERY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long FOLLOWED_FOR_NANOS = Duration.ofMinutes(2).toNanos();

    /** A follower holds a whole answer before it uses any of it, so one that is far behind gets several. */
    private static final long ANSWER_BYTES = 16 << 20;

    private final DeltaRing ring = new DeltaRing();
    private final Source source;
    private final Object cutting = new Object();
    private final AtomicInteger polls = new AtomicInteger();
    private final AtomicInteger copying = new AtomicInteger();
    private final LongAdder bytesSent = new LongAdder();
    private final LongAdder copiesSent = new LongAdder();
    private volatile long cutAt = System.nanoTime() - CUT_EVERY_NANOS;
    private volatile long askedAt = System.nanoTime() - FOLLOWED_FOR_NANOS;

    /** What fills the feed: a learning model, or a copy of one. */
    public interface Source {
        /** Brings the feed up to date with every change that has been made to the tables. */
        void cut() throws IOException;

        /**
         * Waits until the model is as new as any replica or follower was at the call, and returns false if it cannot.
         */
        boolean catchUp() throws IOException;
    }

    /** Where an answer goes. */
    public interface Destination {
        /** Is called once, after anything that could refuse the request. */
        OutputStream open() throws IOException;
    }

    public WeightsFeed(Source source) {
        this.source = source;
    }

    /** Sends the deltas after a cursor, or else a full copy. If there is nothing new it waits for up to a second. */
    public void answer(@Nullable Cursor since, Destination destination) throws IOException {
        long asked = System.nanoTime();
        polls.incrementAndGet();
        try {
            DeltaRing.Run run = since == null ? null : deltasAfter(since);
            if (run == null) {
                writeCopy(asked, () -> counted(destination.open()));
                copiesSent.increment();
            } else {
                StateWriter.write(counted(destination.open()), Frame.LEVEL, out -> {
                    run.deltas().forEach(delta -> write(out, delta));
                    writeEnd(out, run.currentAt() - asked);
                });
            }
        } finally {
            askedAt = System.nanoTime();
            polls.decrementAndGet();
        }
    }

    private DeltaRing.@Nullable Run deltasAfter(Cursor since) throws IOException {
        DeltaRing.Newest seen = ring.newest();
        DeltaRing.Run run = ring.after(since, ANSWER_BYTES);
        if (run != null && !run.deltas().isEmpty()) {
            return run;
        }
        // The next cut can be of use only to a follower that is not behind the ring.
        if (seen != null && since.version() >= seen.state().cursor().version()) {
            long due = cutAt + CUT_EVERY_NANOS;
            if (!ring.await(newest -> !newest.state().equals(seen.state()), due)) {
                cutUnlessCutSince(due);
            }
            run = ring.after(since, ANSWER_BYTES);
        }
        return run != null ? run : afterCatchingUp(since);
    }

    /** The follower may have come from a replica that is further on, and must not be taken back. */
    private DeltaRing.@Nullable Run afterCatchingUp(Cursor since) throws IOException {
        cut();
        if (ring.after(since, 0) == null && !isPast(since)) {
            if (!source.catchUp()) {
                throw new Refusal(
                        Reason.UNAVAILABLE, "this process may be behind the follower, and cannot catch up now");
            }
            cut();
        }
        return ring.after(since, ANSWER_BYTES);
    }

    private boolean isPast(Cursor cursor) {
        return newest().state().cursor().version() > cursor.version();
    }

    /**
     * Writes a full copy. The tables are read while they change, and the deltas of that time go with them, so the copy
     * is exactly the state at its last delta. They are sent between shards, so that the ring need not outlast the copy.
     *
     * @param asked the {@link System#nanoTime} from which the copy's age is counted
     */
    public void writeCopy(long asked, Destination destination) throws IOException {
        copying.incrementAndGet();
        try {
            if (ring.newest() == null) {
                cut();
            }
            DeltaRing.Newest start = newest();
            try (var throttled = new ThrottledCopyStream(destination.open())) {
                StateWriter.write(throttled, Frame.LEVEL, out -> {
                    Cursor sent = writeTables(out, start);
                    throttled.withoutPermit(this::cut);
                    writeEnd(out, writeDeltas(out, sent, start).currentAt() - asked);
                });
            }
        } finally {
            copying.decrementAndGet();
        }
    }

    private Cursor writeTables(StateSink out, DeltaRing.Newest start) {
        Frame.COPY.write(out);
        start.state().write(out);
        start.tables().forEach(table -> out.putLong(table.size()));
        Cursor sent = start.state().cursor();
        for (int table = 0; table < start.tables().size(); table++) {
            int number = table;
            for (int shard = 0; shard < FeatureTable.SHARDS; shard++) {
                start.tables().get(table).copyShard(shard, slots -> {
                    Frame.SLOTS.write(out);
                    out.putLong(number);
                    slots.write(out);
                });
                sent = writeDeltas(out, sent, start).state().cursor();
            }
        }
        return sent;
    }

    /** Writes the deltas up to the state that is the newest now, and returns that. */
    private DeltaRing.Newest writeDeltas(StateSink out, Cursor from, DeltaRing.Newest start) {
        DeltaRing.Newest end = newest();
        for (Cursor sent = from; ; ) {
            DeltaRing.Run next = end.tables().equals(start.tables()) ? ring.after(sent, 0) : null;
            if (next == null) {
                throw new Refusal(
                        Reason.UNAVAILABLE,
                        "the model was replaced during the copy, or changes faster than it is sent");
            } else if (next.deltas().isEmpty() || sent.equals(end.state().cursor())) {
                return end;
            }
            write(out, next.deltas().get(0));
            sent = next.deltas().get(0).to().cursor();
        }
    }

    private static void write(StateSink out, Delta delta) {
        Frame.DELTA.write(out);
        delta.write(out);
    }

    private static void writeEnd(StateSink out, long currentAfterNanos) {
        Frame.END.write(out);
        out.putLong(currentAfterNanos);
    }

    /** Cuts a delta now, whether or not one is due. */
    public void cut() throws IOException {
        cutUnlessCutSince(System.nanoTime());
    }

    private void cutUnlessCutSince(long time) throws IOException {
        synchronized (cutting) {
            if (cutAt - time < 0) {
                long began = System.nanoTime();
                source.cut();
                cutAt = began;
            }
        }
    }

    private DeltaRing.Newest newest() {
        DeltaRing.Newest newest = ring.newest();
        if (newest == null) {
            throw new Refusal(Reason.UNAVAILABLE, "the model is being replaced; try again shortly");
        }
        return newest;
    }

    private OutputStream counted(OutputStream answer) {
        return new FilterOutputStream(answer) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                out.write(bytes, from, length);
                bytesSent.add(length);
            }
        };
    }

    DeltaRing ring() {
        return ring;
    }

    /** Whether anyone has wanted its deltas lately. If not, none need be kept. */
    boolean isFollowed() {
        return polls.get() > 0 || copying.get() > 0 || System.nanoTime() - askedAt < FOLLOWED_FOR_NANOS;
    }

    /** The requests that are being answered, which is about one for each follower. */
    public int followers() {
        return polls.get();
    }

    public long bytesSent() {
        return bytesSent.sum();
    }

    public long copiesSent() {
        return copiesSent.sum();
    }

    /** The heap that its deltas hold. */
    public long bytes() {
        return ring.bytes();
    }
}
