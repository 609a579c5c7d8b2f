package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.support.Fatigue;
import dev.regretless.table.Slot;
import java.util.ArrayList;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read of a value when its row is learned must be what was read when the row was served. */
class HistoryTest {
    private static final long LAG = 600_000;
    private static final RecencyClock.Reading CLOCK = new RecencyClock.Reading(0, LAG, LAG / History.TICKS_READ);
    private static final Derivatives CLICK = Labels.of(true, 1).at(-2);

    private final Slot slot = new Slot(new long[History.WORDS], 0);

    private double[] read(long time) {
        double[] aspects = new double[History.ASPECTS];
        History.read(slot, time, CLOCK, aspects);
        return aspects;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aRowOfAVisitReadsTheSameWhenItsLabelComes(int seed) {
        var random = new SplittableRandom(seed);
        long start = Fatigue.START;
        for (int visit = 0; visit < 20; visit++) {
            start += random.nextLong(3 * LAG, 100 * LAG);
            long[] times = random.longs(6, start, start + LAG).sorted().toArray();
            var served = new ArrayList<double[]>();
            for (long time : times) {
                served.add(read(time));
                History.show(slot, time, CLOCK.tick());
            }
            for (int row = 0; row < times.length; row++) {
                assertThat(read(times[row])).containsExactly(served.get(row), within(0.01));
                History.learn(slot, times[row], LAG, CLICK, 0);
            }
            assertThat(served.get(5)[5]).isPositive();
        }
        assertThat(read(start + 2 * LAG)[1]).isCloseTo(Math.log(121), within(0.01));
    }

    @Test
    void aLabelThatIsDatedFarAheadDoesNotHideThoseThatFollow() {
        History.learn(slot, Fatigue.START, LAG, CLICK, 0);
        History.learn(slot, Fatigue.START + 1000 * LAG, LAG, CLICK, 0);
        History.learn(slot, Fatigue.START + LAG, LAG, CLICK, 0);

        double[] aspects = read(Fatigue.START + 2 * LAG);
        assertThat(aspects[0]).isCloseTo(1 + Math.log(1201), within(0.01));
        assertThat(aspects[1]).isCloseTo(Math.log(4), within(0.01));
    }
}
