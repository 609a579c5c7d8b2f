package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.join.Impressions.Fact;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the features of pending impressions, oldest first. They are in the model's log, which a cursor reads a second
 * time. Impressions that came with an uploaded or a migrated snapshot may be in no log. Those are
 * <em>carried</em>: they are kept in a {@link RowSpool}, and in each snapshot until they have been learned.
 *
 * <p>Where rows are is no part of the model's checksum, since a model can move to another log.
 */
public final class PendingRows {
    /** In every snapshot: where the cursor stands, and the carried rows. */
    private static final Section CARRIED = new Section("carried-rows", 1);

    /** Only in a download, at its end: the records of the log that the cursor has yet to read. */
    private static final Section LOGGED = new Section("logged-rows", 1);

    private static final int MAX_RECORD_BYTES = 1 << 28;

    private final Impressions impressions;
    private final RowSpool spool = new RowSpool();

    /** The rows of the entries before this are carried. */
    private long carriedEnd;

    /** No record before this has the row of a pending impression. */
    private long logFrom;

    /** The record that is being read. After a restart it is read again from its first row. */
    private RowLog.@Nullable Rows current;

    private ExampleBatch.Cursor cursor = new ExampleBatch(0).cursor();

    PendingRows(Impressions impressions) {
        this.impressions = impressions;
    }

    /** Notes where the newest impression's row is. {@code head} is the oldest pending one. */
    void add(Example row, long position, long head) {
        if (position == Arrival.NO_LOG) {
            var batch = new ExampleBatch(0);
            batch.add(row);
            carry(batch);
        } else if (Math.max(head, carriedEnd) == impressions.end() - 1) {
            logFrom = position;
            boolean reading = current != null && current.position() == position;
            current = head >= carriedEnd && !reading ? null : current;
        }
    }

    /**
     * Keeps the rows of all the impressions that have been added since the last call.
     */
    void carry(ExampleBatch batch) {
        try {
            spool.add(new RowLog.Rows(Arrival.NO_LOG, batch));
        } catch (IOException e) {
            throw new IllegalStateException("pending impressions cannot be put in a temporary file: " + e, e);
        }
        carriedEnd = impressions.end();
    }

    /** The position from which the log is needed, or {@link Long#MAX_VALUE} if it is not. */
    long logFrom(long head) {
        return Math.max(head, carriedEnd) < impressions.end() ? logFrom : Long.MAX_VALUE;
    }

    /** Gives up the rows that are in the log, and marks their impressions as dropped. */
    void abandonLog(long head) {
        for (long entry = Math.max(head, carriedEnd); entry < impressions.end(); entry++) {
            impressions.set(entry, Fact.DROPPED, 1);
        }
        carriedEnd = impressions.end();
    }

    /**
     * Reads the row of the oldest pending impression, or passes over it if {@code into} is null. If that fails, it may
     * be tried again.
     */
    void take(long entry, RowLog log, @Nullable Example into) throws IOException {
        boolean carried = entry < carriedEnd;
        boolean found = impressions.has(entry, Fact.DROPPED);
        while (into != null && !found) {
            if (current == null) {
                current = carried ? spool.first() : log.next(logFrom);
                StateReader.require(current != null, "the features of a pending impression are missing");
                cursor = Objects.requireNonNull(current).batch().cursor();
                logFrom = carried ? logFrom : current.position();
            }
            found = impressions.mayBeAt(entry, current.position())
                    && seek(impressions.ids().key(entry), into);
            if (!found) {
                passRecord(carried);
            }
        }
        if (entry + 1 == carriedEnd) {
            current = null;
            spool.clear();
        }
    }

    private boolean seek(long id, Example into) {
        while (cursor.next(into)) {
            if (into.id() == id) {
                return true;
            }
        }
        return false;
    }

    private void passRecord(boolean carried) {
        if (carried) {
            spool.removeFirst();
        } else {
            logFrom++;
        }
        current = null;
    }

    long bytes() {
        return spool.bytes();
    }

    void write(StateSink out) {
        CARRIED.begin(out);
        out.putLong(carriedEnd);
        out.putLong(logFrom);
        try {
            spool.forEach(rows -> writeRecord(out, rows));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.putBoolean(false);
    }

    /** A stretch of a log. */
    public interface Records {
        /** Its first record of impressions after a position, or null. */
        RowLog.@Nullable Rows after(long position) throws IOException;
    }

    /** Adds to the end of a snapshot the records that its pending impressions need, which makes it a whole backup. */
    public static void appendLogged(StateSink out, Records records) throws IOException {
        LOGGED.begin(out);
        for (RowLog.Rows rows = records.after(-1); rows != null; rows = records.after(rows.position())) {
            writeRecord(out, rows);
        }
        out.putBoolean(false);
    }

    private static void writeRecord(StateSink out, RowLog.Rows rows) {
        out.putBoolean(true);
        out.putLong(rows.position());
        out.putLong(rows.batch().count());
        out.putBytes(rows.batch().bytes());
    }

    /** Reads the rows, and checks that each carried impression from {@code head} on has one. */
    void read(StateReader in, long head) throws IOException {
        // The rows go to a file, so they may be larger than the heap.
        in.limitBytes(Long.MAX_VALUE);
        StateReader.require(CARRIED.enter(in), "it does not say where its pending impressions are");
        carriedEnd = in.getLong();
        logFrom = in.getLong();
        StateReader.require(carriedEnd <= impressions.end() && logFrom >= 0, "its pending impressions do not add up");
        long unmatched = readRecords(in, head);
        if (LOGGED.enter(in)) {
            carriedEnd = impressions.end();
            unmatched = readRecords(in, unmatched);
        }
        StateReader.require(skipDropped(unmatched) >= carriedEnd, "the features of a pending impression are missing");
    }

    /** Spools records and matches their rows to the entries from {@code first} on. Returns the first that is left. */
    private long readRecords(StateReader in, long first) throws IOException {
        long entry = skipDropped(first);
        var row = new Example();
        while (in.getBoolean()) {
            long position = in.getLong();
            int count = in.getCount(Integer.MAX_VALUE);
            var batch = new ExampleBatch(in.getBytes(MAX_RECORD_BYTES), count);
            for (ExampleBatch.Cursor rows = batch.cursor(); rows.next(row); ) {
                StateReader.require(row.isSound(), "it holds an impossible impression");
                if (entry < carriedEnd
                        && impressions.mayBeAt(entry, position)
                        && impressions.ids().key(entry) == row.id()) {
                    entry = skipDropped(entry + 1);
                }
            }
            spool.add(new RowLog.Rows(position, batch));
        }
        return entry;
    }

    private long skipDropped(long from) {
        long entry = from;
        while (entry < carriedEnd && impressions.has(entry, Fact.DROPPED)) {
            entry++;
        }
        return entry;
    }
}
