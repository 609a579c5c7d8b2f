package dev.regretless.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Hashes;
import org.junit.jupiter.api.Test;

class HalvesTest {
    @Test
    void numbersOfAnySizeKeepSixDigitsAndTheirSigns() {
        for (double number : new double[] {1, -1.0 / 3, 1e-300, -7e250}) {
            long word = Halves.of(number, -number / 7, 0xffffffffL);
            assertThat(Halves.first(word) / number).isCloseTo(1, within(1e-6));
            assertThat(Halves.second(word) / number * -7).isCloseTo(1, within(1e-6));
        }
        assertThat(Halves.of(0, 0, 0xffffffffL)).isZero();
    }

    /** The last bit of 1e8 is 64 here, so rounding to the nearest would lose every one of these additions. */
    @Test
    void additionsFarBelowTheLastBitStillAddUp() {
        long word = Halves.of(1e8, -1e8, 0);
        for (int t = 0; t < 5_000_000; t++) {
            word = Halves.of(Halves.first(word) + 1, Halves.second(word) + 1, Hashes.pair(t, 0) >>> 32);
        }
        assertThat(Halves.first(word) - 1e8).isCloseTo(5e6, withinPercentage(1));
        assertThat(Halves.second(word) + 1e8).isCloseTo(5e6, withinPercentage(1));
    }

    @Test
    void aStoredTableIsRefusedIfEitherHalfIsNotFinite() {
        assertThat(Halves.areFinite(Halves.of(1, 2, 0))).isTrue();
        assertThat(Halves.areFinite(Halves.of(1, Double.NaN, 0))).isFalse();
        assertThat(Halves.areFinite(Halves.of(Double.NEGATIVE_INFINITY, 2, 0))).isFalse();
    }
}
