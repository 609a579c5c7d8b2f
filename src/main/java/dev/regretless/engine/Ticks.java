package dev.regretless.engine;

import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.TimedEvent;
import java.nio.ByteBuffer;
import java.util.List;

/** Decides when a model needs a tick in its log. For the model's writer. */
final class Ticks {
    private static final long MIN_PERIOD_MILLIS = 100;
    private static final long MAX_PERIOD_MILLIS = 1000;
    private static final long TICKS_A_WINDOW = 10;

    private long tickedAt;

    /**
     * Returns a tick if impressions are due, or if no recent event has moved the clock while impressions are pending or
     * features have expired. Otherwise the list is empty.
     */
    List<ByteBuffer> wanted(ModelStatus status, long now) {
        long period = Math.max(
                MIN_PERIOD_MILLIS, Math.min(MAX_PERIOD_MILLIS, status.settings().clickWindowMillis() / TICKS_A_WINDOW));
        boolean recent = Math.abs(now - status.time()) < period || Math.abs(now - tickedAt) < period;
        if (!(status.join().isWaiting() || now >= status.expiresAt())
                || (recent && !status.join().backlog())) {
            return List.of();
        }
        tickedAt = now;
        return new TimedEvent(now, new Event.Tick()).encode();
    }
}
