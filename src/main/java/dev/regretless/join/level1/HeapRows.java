package dev.regretless.join.level1;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;

/** A queue of examples in their stored form, in chunks small enough for the collector to move cheaply. */
final class HeapRows {
    private static final int CHUNK_BYTES = 1 << 17;
    private static final int MAX_CHUNK_BYTES = 1 << 26;

    private final ArrayDeque<ExampleBatch> chunks = new ArrayDeque<>();
    private ExampleBatch.Cursor oldest = new ExampleBatch(0).cursor();
    private long bytes;

    long bytes() {
        return bytes;
    }

    void add(Example row) {
        if (chunks.isEmpty() || !chunks.getLast().hasRoomFor(row)) {
            addChunk();
        }
        addToLast(row);
    }

    /** Takes the oldest row out. There must be one. */
    void remove(Example into) {
        oldest.next(into);
        if (oldest.position() == chunks.getFirst().count()) {
            bytes -= chunks.removeFirst().bytes().capacity();
            oldest = (chunks.isEmpty() ? new ExampleBatch(0) : chunks.getFirst()).cursor();
        }
    }

    private void addChunk() {
        chunks.addLast(new ExampleBatch(CHUNK_BYTES));
        bytes += CHUNK_BYTES;
        if (chunks.size() == 1) {
            oldest = chunks.getFirst().cursor();
        }
    }

    private void addToLast(Example row) {
        ExampleBatch last = chunks.getLast();
        bytes -= last.bytes().capacity();
        last.add(row);
        bytes += last.bytes().capacity();
    }

    void write(StateSink out) {
        out.putLong(chunks.size());
        for (ExampleBatch chunk : chunks) {
            out.putLong(chunk.count());
            out.putBytes(chunk.bytes());
        }
        out.putLong(oldest.position());
    }

    /** Returns how many rows there are. */
    long read(StateReader in) throws IOException {
        var row = new Example();
        long rows = 0;
        for (int left = in.getCount(Integer.MAX_VALUE); left > 0; left--) {
            int count = in.getCount(CHUNK_BYTES);
            ExampleBatch.Cursor stored = new ExampleBatch(in.getBytes(MAX_CHUNK_BYTES), count).cursor();
            StateReader.require(count > 0, "it holds an empty chunk of impressions");
            addChunk();
            while (stored.next(row)) {
                StateReader.require(row.isSound(), "it holds an impossible impression");
                addToLast(row);
            }
            rows += count;
        }
        for (int gone = in.getCount(chunks.isEmpty() ? 0 : chunks.getFirst().count() - 1); gone > 0; gone--) {
            remove(row);
            rows--;
        }
        return rows;
    }
}
