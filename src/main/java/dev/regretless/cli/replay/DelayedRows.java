package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.input.InvalidInputException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Rows that have been scored and wait for their labels, oldest first, at about nine bytes a feature. */
final class DelayedRows {
    private static final int BATCH_BYTES = 1 << 16;

    private final long delay;
    private final long maxBatches;
    private final Deque<ExampleBatch> batches = new ArrayDeque<>(List.of(new ExampleBatch(BATCH_BYTES)));
    private final Example oldest = new Example();
    private ExampleBatch.Cursor cursor = batches.getFirst().cursor();
    private boolean holdsOldest;

    DelayedRows(Duration delay, long maxBytes) {
        this.maxBatches = maxBytes / BATCH_BYTES;
        this.delay = delay.toMillis();
    }

    /** Adds a row, whose time must be no earlier than the last one's. */
    void add(Example row) {
        if (!batches.getLast().hasRoomFor(row)) {
            if (batches.size() >= maxBatches) {
                throw new InvalidInputException(
                        "the rows within the delay do not fit the heap. Check that the file is sorted by"
                                + " time, oldest first; or shorten the delay, or raise -Xmx in JAVA_OPTS");
            }
            batches.addLast(new ExampleBatch(BATCH_BYTES));
        }
        batches.getLast().add(row);
    }

    /** Hands over the rows whose labels have come by a time. */
    void release(long now, Consumer<Example> learner) {
        while (peek() && oldest.time() <= now - delay) {
            learner.accept(oldest);
            holdsOldest = false;
        }
    }

    private boolean peek() {
        holdsOldest = holdsOldest || cursor.next(oldest);
        while (!holdsOldest && batches.size() > 1) {
            batches.removeFirst();
            cursor = batches.getFirst().cursor();
            holdsOldest = cursor.next(oldest);
        }
        return holdsOldest;
    }
}
