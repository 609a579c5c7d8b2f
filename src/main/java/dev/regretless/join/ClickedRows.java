package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.RowVariants;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * A parent's clicked impressions, numbered in the order in which they left their window, until its children have them.
 * Every replica has the same rows under the same numbers. The model's writer changes it, and any thread may read it.
 */
public final class ClickedRows {
    /** What {@link #passedThrough} takes when there is no child. */
    public static final long NO_CHILDREN = -1;

    /** A child that falls further behind misses the oldest. */
    private static final long MAX_BYTES = 64 << 20;

    private static final int ROW_BYTES = 24;

    private final ArrayDeque<byte[]> rows = new ArrayDeque<>();
    private final Example handed = new Example();
    private boolean open;
    private long first;
    private long bytes;

    /** Some consecutive rows, of which the first has a number. */
    public record Stretch(long first, ExampleBatch rows) {}

    /** Whether it keeps rows. */
    public synchronized boolean isOpen() {
        return open;
    }

    /** The number of the oldest row that it has, or else of the next. */
    public synchronized long first() {
        return first;
    }

    /** Returns the rows from a number on, or from the oldest if that is later, up to about so many bytes. */
    public synchronized Stretch from(long number, int mostBytes) {
        var batch = new ExampleBatch();
        var row = new Example();
        long at = first;
        for (Iterator<byte[]> packed = rows.iterator(); packed.hasNext() && batch.byteCount() < mostBytes; ) {
            byte[] next = packed.next();
            if (at++ >= number) {
                batch.add(ExampleBatch.unpack(next, row));
            }
        }
        return new Stretch(Math.max(first, number), batch);
    }

    synchronized void add(Example impression, long clickTime) {
        if (open) {
            handed.clear();
            handed.features().addRange(impression.features(), 0, RowVariants.ownSize(impression.features()));
            handed.setId(impression.id());
            handed.setWeight(impression.weight());
            handed.setTime(clickTime);
            keep(ExampleBatch.pack(handed));
        }
    }

    /** Adds those of another's rows whose ids pass a test. */
    synchronized void addFrom(ClickedRows other, LongPredicate wanted) {
        for (byte[] packed : List.copyOf(other.rows)) {
            if (open && wanted.test(ExampleBatch.unpack(packed, handed).id())) {
                keep(packed);
            }
        }
    }

    private void keep(byte[] packed) {
        rows.addLast(packed);
        bytes += ROW_BYTES + packed.length;
        while (bytes > MAX_BYTES) {
            removeFirst();
        }
    }

    /** Drops the rows before a number, which every child has. It keeps new ones unless there are no children. */
    public synchronized void passedThrough(long number) {
        open = number != NO_CHILDREN;
        while (!rows.isEmpty() && (first < number || !open)) {
            removeFirst();
        }
    }

    private void removeFirst() {
        bytes -= ROW_BYTES + rows.removeFirst().length;
        first++;
    }

    synchronized long bytes() {
        return bytes;
    }

    synchronized void write(StateSink out) {
        out.putBoolean(open);
        out.putLong(first);
        out.putLong(rows.size());
        rows.forEach(packed -> PackedRows.write(out, packed));
    }

    synchronized void read(StateReader in) throws IOException {
        open = in.getBoolean();
        first = in.getTotal();
        for (long left = in.getTotal(); left > 0; left--) {
            keep(PackedRows.read(in));
        }
    }
}
