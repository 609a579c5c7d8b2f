package dev.regretless.migrate;

import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.TimedEvent;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;

/** The records of a model's log that earlier releases wrote. All but two kinds have today's form. */
public final class OldEvents {
    private static final int RESTORE = 7;

    /** It moved a model from level 1 to level 2, which did not count as a version. */
    private static final int RAISE = 8;

    private OldEvents() {}

    /**
     * Returns today's event for a record of any release.
     *
     * @param logLevel the level to which the log had been raised before the record
     */
    public static TimedEvent decode(ByteBuffer record, FormatLevel logLevel) throws IOException {
        ByteBuffer head = record.duplicate();
        if (head.get() < FormatLevel.NEWEST.number()) {
            int kind = head.get();
            long time = head.getLong();
            if (kind == RAISE) {
                return new TimedEvent(time, new Event.Tick());
            } else if (kind == RESTORE) {
                return new TimedEvent(time, StateReader.read(head, in -> readRestore(in, logLevel)));
            }
        }
        return TimedEvent.decode(record.duplicate());
    }

    /** Returns the level of a log after a record, as far as the raises of earlier releases go. */
    public static FormatLevel levelAfter(ByteBuffer record, FormatLevel before) {
        return before == FormatLevel.V1 && record.get(record.position() + 1) == RAISE ? FormatLevel.V2 : before;
    }

    private static Event.Restore readRestore(StateReader in, FormatLevel logLevel) throws IOException {
        Event.Cause cause = Event.Cause.valueOf(in.getString());
        String snapshot = in.getString();
        // The event's checksum is that of a state which today's code does not compute.
        in.getString();
        // A rollback at level 1 forgot the ids since its snapshot, so rows that came again were acknowledged as new.
        boolean withIds = cause == Event.Cause.ROLLBACK && logLevel == FormatLevel.V1;
        return new Event.Restore(cause, snapshot, "", in.getLong(), EventRange.read(in), withIds, Map.of());
    }
}
