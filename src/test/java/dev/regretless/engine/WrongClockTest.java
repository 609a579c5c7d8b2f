package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrongClockTest {
    /** The system's clock, some way off. */
    private static final class ShiftedClock extends Clock {
        volatile Duration shift = Duration.ZERO;

        @Override
        public Instant instant() {
            return Instant.now().plus(shift);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PT50M", "P400D"})
    void snapshotsGoOnAndGrowOldAfterAJumpForwardIsCorrected(Duration jump, @TempDir Path directory)
            throws IOException {
        var clock = new ShiftedClock();
        try (Engine engine = Engines.start(directory, clock, Engines.KEEP_ALL)) {
            engine.create("m", Map.of());
            LiveModel model = engine.model("m");
            clock.shift = jump;
            Engines.learn(model, 0, 10);
            model.snapshots().take();
            clock.shift = Duration.ZERO;
            model.checkpoints().maintain();
            Engines.learn(model, 10, 20);
            clock.shift = Duration.ofMinutes(30);
            assertThat(model.health().snapshotAge()).isCloseTo(Duration.ofMinutes(30), Duration.ofMinutes(1));
            clock.shift = Duration.ofMinutes(61);
            model.checkpoints().maintain();
            assertThat(model.health().uncoveredBytes()).isZero();
        }
    }
}
