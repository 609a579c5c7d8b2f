package dev.regretless.model;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event with the time at which it was sent to the log. Its stored form is a byte for the lowest format level that
 * can read it, a byte for the kind, the time, and the kind's own body.
 */
public record TimedEvent(long time, Event event) {
    private static final int HEAD_BYTES = 2 + Long.BYTES;

    /** The stored form, in parts that are to be joined. */
    public List<ByteBuffer> encode() {
        EventKind<?> kind = EventKinds.of(event.getClass());
        var parts = new ArrayList<ByteBuffer>();
        parts.add(ByteBuffer.allocate(HEAD_BYTES)
                .put((byte) kind.since().number())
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
     * The one gate of a rolling upgrade. It refuses a kind of event that pods which read only up to the deployment's
     * level could not apply.
     */
    public static void checkStorableAt(FormatLevel deployment, Class<? extends Event> kind) {
        deployment.require(EventKinds.of(kind).since(), "this call");
    }

    /** Refuses rows that have what such pods cannot read. */
    public static void checkStorableAt(FormatLevel deployment, ExampleBatch rows) {
        if (rows.hasValues()) {
            deployment.require(EventKinds.VALUES_SINCE, "value");
        }
    }

    /** Refuses settings that name a key which such pods do not know. */
    public static void checkStorableAt(FormatLevel deployment, Map<String, Object> logged) {
        EventKinds.SETTINGS_SINCE.forEach((since, keys) ->
                keys.stream().filter(key -> has(logged, key)).forEach(key -> deployment.require(since, key)));
    }

    /** A dotted key leads through groups, and through each group of a list. */
    private static boolean has(@Nullable Object settings, String key) {
        if (settings instanceof List<?> groups) {
            return groups.stream().anyMatch(group -> has(group, key));
        }
        String[] steps = key.split("\\.", 2);
        return settings instanceof Map<?, ?> group
                && (steps.length == 1 ? group.get(key) != null : has(group.get(steps[0]), steps[1]));
    }
}
