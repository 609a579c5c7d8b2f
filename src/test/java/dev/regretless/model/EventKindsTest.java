package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventKindsTest {
    private static final List<Event> SAMPLES = List.of(
            new Event.Tick(),
            new Event.Reconfigure(Map.of("clickWindow", "1s")),
            new Event.Freeze(true),
            new Event.AddChallenger("c", Map.of("crosses", List.of(List.of("a", "b")))),
            new Event.RemoveChallenger("c"),
            new Event.Promote("c"),
            new Event.Restore(Event.Cause.UNDO, "pin-1-2-3", "00ff", 4, new EventRange(true, 5, 6)),
            new Event.AcceptFeeds());

    private static ByteBuffer stored(Event event) {
        var joined = ByteBuffer.allocate(1000);
        new TimedEvent(7, event).encode().forEach(joined::put);
        return joined.flip();
    }

    @Test
    void everyKindOfEventIsInTheTableOnce() {
        assertThat(EventKinds.ALL.stream().<Class<?>>map(EventKind::type))
                .containsExactlyInAnyOrder(Event.class.getPermittedSubclasses());
        assertThat(EventKinds.ALL.stream().map(EventKind::code)).doesNotHaveDuplicates();
    }

    @Test
    void anEventIsReadAsItWasWritten() throws IOException {
        for (Event event : SAMPLES) {
            assertThat(TimedEvent.decode(stored(event))).isEqualTo(new TimedEvent(7, event));
        }
    }

    @Test
    void anUnknownKindOrLevelIsRefusedByNumber() {
        assertThatThrownBy(() -> TimedEvent.decode(stored(new Event.Tick()).put(1, (byte) 99)))
                .isInstanceOf(BadStateException.class)
                .hasMessageContaining("kind 99");
        assertThatThrownBy(() -> TimedEvent.decode(stored(new Event.Tick()).put(0, (byte) 98)))
                .isInstanceOf(BadStateException.class)
                .hasMessageContaining("format 98");
    }
}
