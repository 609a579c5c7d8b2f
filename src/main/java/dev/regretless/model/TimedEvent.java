package dev.regretless.model;

import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * An event with the time at which it was sent to the log. Its stored form is a byte for the lowest format level that
 * can read it, a byte for the kind, the time, and the kind's own body.
 */
public record TimedEvent(long time, Event event) {
    private static final int HEAD_BYTES = 2 + Long.BYTES;

    /** The stored form, in parts that are to be joined. */
    public List<ByteBuffer> encode() {
        EventKind<?> kind = EventKinds.of(event);
        var parts = new ArrayList<ByteBuffer>();
        parts.add(ByteBuffer.allocate(HEAD_BYTES)
                .put((byte) levelNeeded().number())
                .put((byte) kind.code())
                .putLong(time)
                .flip());
        Collections.addAll(parts, kind.encode(event));
        return parts;
    }

    public static TimedEvent decode(ByteBuffer stored) throws IOException {
        FormatLevel.stored(stored.get(), "an event");
        EventKind<?> kind = EventKinds.stored(stored.get());
        return new TimedEvent(stored.getLong(), kind.decoder().decode(stored));
    }

    /**
     * Refuses an event that pods which read only up to {@code level} could not apply.
     */
    public void checkStorableAt(FormatLevel level) {
        String subject = "this call";
        if (event instanceof Event.Rows rows) {
            subject = rows.batch().hasCounts() ? "a row with 'clicks' and 'impressions'" : "the field 'time'";
        }
        level.require(levelNeeded(), subject);
    }

    private FormatLevel levelNeeded() {
        return event instanceof Event.Rows rows
                        && (rows.batch().hasTimes() || rows.batch().hasCounts() || rows.hasExtras())
                ? FormatLevel.V2
                : EventKinds.of(event).since();
    }
}
