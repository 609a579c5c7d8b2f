package dev.regretless.join;

import dev.regretless.feature.ExampleBatch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of records of impressions that are not in the model's log. The first few megabytes are in the heap, and the
 * rest in a temporary file. The file need not be durable, because snapshots hold these rows too.
 */
final class RowSpool {
    private static final int MAX_HEAP_BYTES = 1 << 22;
    private static final int RECORD_OVERHEAD_BYTES = 1200;
    private static final int HEAD_BYTES = Long.BYTES + 2 * Integer.BYTES;

    private final ArrayDeque<RowLog.Rows> inHeap = new ArrayDeque<>();
    private long heapBytes;

    /** It is deleted when it is closed, which the collector does if the model is discarded first. */
    private @Nullable FileChannel file;

    private long readAt;
    private long writeAt;

    long bytes() {
        return heapBytes;
    }

    void add(RowLog.Rows rows) throws IOException {
        ExampleBatch batch = rows.batch();
        if (file == null && heapBytes < MAX_HEAP_BYTES) {
            addToHeap(rows);
            return;
        }
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("regretless-rows", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        ByteBuffer stored = ByteBuffer.allocate(HEAD_BYTES + batch.byteCount())
                .putLong(rows.position())
                .putInt(batch.count())
                .putInt(batch.byteCount())
                .put(batch.bytes())
                .flip();
        while (stored.hasRemaining()) {
            writeAt += file.write(stored, writeAt);
        }
    }

    /** The oldest record, or null if there is none. */
    RowLog.@Nullable Rows first() throws IOException {
        if (inHeap.isEmpty() && readAt < writeAt) {
            RowLog.Rows rows = readRecord(readAt);
            readAt += HEAD_BYTES + rows.batch().byteCount();
            addToHeap(rows);
        }
        return inHeap.peekFirst();
    }

    /** Removes what {@link #first} returned. */
    void removeFirst() {
        heapBytes -= RECORD_OVERHEAD_BYTES + inHeap.removeFirst().batch().byteCount();
    }

    void clear() throws IOException {
        inHeap.clear();
        heapBytes = 0;
        readAt = 0;
        writeAt = 0;
        FileChannel old = file;
        file = null;
        if (old != null) {
            old.close();
        }
    }

    void forEach(Consumer<RowLog.Rows> action) throws IOException {
        inHeap.forEach(action);
        for (long at = readAt; at < writeAt; ) {
            RowLog.Rows rows = readRecord(at);
            at += HEAD_BYTES + rows.batch().byteCount();
            action.accept(rows);
        }
    }

    private void addToHeap(RowLog.Rows rows) {
        inHeap.addLast(rows);
        heapBytes += RECORD_OVERHEAD_BYTES + rows.batch().byteCount();
    }

    private RowLog.Rows readRecord(long at) throws IOException {
        ByteBuffer head = read(at, HEAD_BYTES);
        long position = head.getLong();
        int count = head.getInt();
        return new RowLog.Rows(position, new ExampleBatch(read(at + HEAD_BYTES, head.getInt()), count));
    }

    private ByteBuffer read(long at, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (Objects.requireNonNull(file).read(bytes, at + bytes.position()) < 0) {
                throw new EOFException("the temporary file of pending impressions is cut short");
            }
        }
        return bytes.flip();
    }
}
