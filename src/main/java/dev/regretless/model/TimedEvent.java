package dev.regretless.model;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.settings.Documents;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * An event with the time at which it was sent to the log, and its stored form: a format byte, a kind byte, the time,
 * and the kind's own body.
 */
public record TimedEvent(long time, Event event) {
    private static final byte FORMAT = 1;
    private static final int HEAD_BYTES = 2 + Long.BYTES;

    private static final byte ROWS = 0;
    private static final byte TICK = 1;
    private static final byte RECONFIGURE = 2;
    private static final byte FREEZE = 3;
    private static final byte ADD_CHALLENGER = 4;
    private static final byte REMOVE_CHALLENGER = 5;
    private static final byte PROMOTE = 6;
    private static final byte RESTORE = 7;
    private static final List<Event.Feed> FEEDS =
            List.of(Event.Feed.EXAMPLES, Event.Feed.IMPRESSIONS, Event.Feed.CLICKS);

    /** The stored form, in parts that are to be joined. */
    public List<ByteBuffer> encode() {
        if (event instanceof Event.Rows rows) {
            ByteBuffer head = head(ROWS, 1 + Long.BYTES + Integer.BYTES)
                    .put((byte) FEEDS.indexOf(rows.feed()))
                    .putLong(rows.idempotencyKey())
                    .putInt(rows.batch().count());
            return List.of(head.flip(), rows.batch().bytes());
        } else if (event instanceof Event.Reconfigure change) {
            return encode(RECONFIGURE, out -> Documents.write(out, change.patch()));
        } else if (event instanceof Event.Freeze freeze) {
            return encode(FREEZE, out -> out.putBoolean(freeze.frozen()));
        } else if (event instanceof Event.AddChallenger add) {
            return encode(ADD_CHALLENGER, out -> {
                out.putString(add.name());
                Documents.write(out, add.settings());
            });
        } else if (event instanceof Event.RemoveChallenger remove) {
            return encode(REMOVE_CHALLENGER, out -> out.putString(remove.name()));
        } else if (event instanceof Event.Promote promote) {
            return encode(PROMOTE, out -> out.putString(promote.name()));
        } else if (event instanceof Event.Restore restore) {
            return encode(RESTORE, out -> {
                out.putString(restore.cause().name());
                out.putString(restore.snapshot());
                out.putString(restore.checksum());
                out.putLong(restore.restores());
                restore.undone().write(out);
            });
        }
        return List.of(head(TICK, 0).flip());
    }

    public static TimedEvent decode(ByteBuffer stored) throws IOException {
        byte format = stored.get();
        StateReader.require(
                format == FORMAT, "an event has format " + format + " and this release reads format " + FORMAT);
        byte kind = stored.get();
        long time = stored.getLong();
        if (kind == ROWS) {
            Event.Feed feed = FEEDS.get(stored.get());
            long idempotencyKey = stored.getLong();
            int count = stored.getInt();
            return new TimedEvent(time, new Event.Rows(feed, idempotencyKey, new ExampleBatch(stored, count)));
        }
        StateReader.require(
                kind > ROWS && kind <= RESTORE, "an event is of kind " + kind + ", which this release does not know");
        return new TimedEvent(time, kind == TICK ? new Event.Tick() : StateReader.read(stored, in -> decode(kind, in)));
    }

    private static Event decode(byte kind, StateReader in) throws IOException {
        return switch (kind) {
            case RECONFIGURE -> new Event.Reconfigure(Documents.read(in));
            case FREEZE -> new Event.Freeze(in.getBoolean());
            case ADD_CHALLENGER -> new Event.AddChallenger(in.getString(), Documents.read(in));
            case REMOVE_CHALLENGER -> new Event.RemoveChallenger(in.getString());
            case PROMOTE -> new Event.Promote(in.getString());
            default ->
                new Event.Restore(
                        Event.Cause.valueOf(in.getString()),
                        in.getString(),
                        in.getString(),
                        in.getLong(),
                        EventRange.read(in));
        };
    }

    private List<ByteBuffer> encode(byte kind, Consumer<StateSink> body) {
        return List.of(head(kind, 0).flip(), ByteBuffer.wrap(StateWriter.toBytes(body)));
    }

    private ByteBuffer head(byte kind, int moreBytes) {
        return ByteBuffer.allocate(HEAD_BYTES + moreBytes).put(FORMAT).put(kind).putLong(time);
    }
}
