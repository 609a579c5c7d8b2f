package dev.regretless.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CooperativeYieldTest {
    private long now = System.nanoTime();
    private int waits;

    @Test
    void longWorkGivesWayEveryFortyMicrosecondsWhilePredictionsCome() {
        CooperativeYield.expectPredictions();
        work(1000, 0);
        assertThat(waits).isEqualTo(25);
    }

    @Test
    void onAFullMachineEachWaitEarnsAnEighthOfItsTimeForWork() {
        CooperativeYield.expectPredictions();
        work(10_000, 8000);
        assertThat(waits).isEqualTo(10);
    }

    @Test
    void nothingGivesWayOncePredictionsHaveStopped() {
        CooperativeYield.expectPredictions();
        now = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
        work(1000, 0);
        assertThat(waits).isZero();
    }

    /** Works in steps of a microsecond, on a clock of its own. */
    private void work(int micros, long microsEachWait) {
        var yielding = new CooperativeYield(() -> now, () -> {
            waits++;
            now += TimeUnit.MICROSECONDS.toNanos(microsEachWait);
        });
        for (int step = 0; step < micros; step++) {
            now += TimeUnit.MICROSECONDS.toNanos(1);
            yielding.offer();
        }
    }
}
