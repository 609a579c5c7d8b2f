package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamClockTest {

    private static final long WINDOW = 1000;
    private static final long START = 1_000_000;

    private final StreamClock clock = new StreamClock();

    /** Sends events 10 ms apart, each moved by the error for its number. Returns how often the clock went back. */
    private long send(int from, int until, IntToLongFunction error) {
        return IntStream.range(from, until)
                .filter(event -> clock.observe(START + 10L * event + error.applyAsLong(event), WINDOW))
                .count();
    }

    private void assertIsAbout(long time) {
        assertThat(clock.now()).isBetween(time - 200, time);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 14, 15, 100})
    void oneEventFromTheFutureDoesNotMoveIt(int odd) {
        send(0, 120, event -> event == odd ? 1_000_000 : 0);

        assertIsAbout(START + 1200);
    }

    @ParameterizedTest
    @ValueSource(longs = {-6 * WINDOW, 6 * WINDOW})
    void oneSenderOfFourDoesNotMoveIt(long error) {
        var random = new SplittableRandom(1);

        assertThat(send(0, 20_000, event -> event > 15 && random.nextInt(4) == 0 ? error : 0))
                .isZero();
        assertThat(clock.now()).isBetween(START + 199_500, START + 200_000);
    }

    @Test
    void aSlowSendersBatchesDoNotTakeItBack() {
        assertThat(send(0, 1000, event -> event / 50 % 2 == 0 && event > 50 ? -6 * WINDOW : 0))
                .isZero();
        assertIsAbout(START + 10_000);
    }

    @Test
    void itFollowsAPauseAtOnceAndAnOlderBacklogAfterAWindow() {
        send(0, 100, event -> 0);
        send(100, 124, event -> 500 * WINDOW);
        assertIsAbout(START + 1240 + 500 * WINDOW);

        assertThat(send(124, 200, event -> 0)).isZero();
        assertThat(send(200, 300, event -> 0)).isOne();
        assertIsAbout(START + 3000);
    }
}
