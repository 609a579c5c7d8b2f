package dev.regretless.model;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.ValueNames;
import dev.regretless.source.SourceStep;
import dev.regretless.source.StoredSteps;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The stored body of an {@link Event.Rows}: a byte for the feed, the idempotency key, the count, and the batch. If the
 * first byte has {@link #HAS_NAMES}, a length and a small state stream with the names of fields and values come before
 * the batch. With {@link #HAS_STEP} too, the stream ends with a source's step.
 */
final class StoredRows {
    /** In the order of their stored numbers. */
    private static final List<Feed> FEEDS = List.of(Feed.EXAMPLES, Feed.IMPRESSIONS, Feed.CLICKS);

    private static final int HAS_NAMES = 64;
    private static final int HAS_STEP = 32;

    private StoredRows() {}

    static ByteBuffer[] encode(Event.Rows rows) {
        boolean named = rows.hasExtras();
        SourceStep step = rows.step();
        byte[] names = named
                ? StateWriter.toBytes(FormatLevel.V2, out -> {
                    rows.names().write(out);
                    rows.values().write(out);
                    if (step != null) {
                        StoredSteps.write(out, step);
                    }
                })
                : new byte[0];
        ByteBuffer head = ByteBuffer.allocate(1 + Long.BYTES + 2 * Integer.BYTES + names.length)
                .put((byte) (FEEDS.indexOf(rows.feed()) | (named ? HAS_NAMES : 0) | (step != null ? HAS_STEP : 0)))
                .putLong(rows.idempotencyKey())
                .putInt(rows.batch().count());
        if (named) {
            head.putInt(names.length).put(names);
        }
        return new ByteBuffer[] {head.flip(), rows.batch().bytes()};
    }

    static Event.Rows decode(ByteBuffer body) throws IOException {
        int first = body.get();
        long idempotencyKey = body.getLong();
        int count = body.getInt();
        Feed feed = FEEDS.get(first & ~(HAS_NAMES | HAS_STEP));
        if ((first & HAS_NAMES) == 0) {
            return new Event.Rows(feed, idempotencyKey, new ExampleBatch(body, count));
        }
        int length = body.getInt();
        ByteBuffer names = body.slice(body.position(), length);
        var batch = new ExampleBatch(body.position(body.position() + length), count);
        return StateReader.read(
                names,
                in -> new Event.Rows(
                        feed,
                        idempotencyKey,
                        batch,
                        FieldNames.read(in),
                        ValueNames.read(in),
                        (first & HAS_STEP) == 0 ? null : StoredSteps.read(in)));
    }
}
