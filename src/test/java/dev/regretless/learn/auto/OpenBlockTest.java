package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.state.StateDigest;
import dev.regretless.table.Slot;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The writer keeps the terms of a block's features, which must change no result. */
class OpenBlockTest {
    private static final int OLD = 30_000;
    private static final int WORDS = Tags.of(Hashes.pair(7, 7), Tags.CATEGORY);

    private static Auto auto(long memoryBytes) {
        return new Auto(Constants.RELEASED, true, true, true, memoryBytes);
    }

    /** The last field begins late, and the first is a number. */
    private static Features row(SplittableRandom random, int step) {
        var x = new Features();
        x.add(1, Tags.of(Hashes.pair(0, 0), Tags.NUMERIC), random.nextDouble(1, 9));
        for (int field = 1; field < (step < 12_345 ? 5 : 6); field++) {
            long value = (long) Math.pow(10, field * random.nextDouble());
            x.add(Hashes.pair(field, value), Tags.of(Hashes.pair(field, 0), Tags.CATEGORY), 1);
        }
        return x;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theWriterScoresAsReadersDoWhateverHappensToTheTableInTheMiddleOfABlock(int seed) {
        var random = new SplittableRandom(seed);
        Auto auto = auto(1 << 20);
        for (int step = 0; step < OLD; step++) {
            if (random.nextInt(1000) == 0) {
                auto.table().limit(random.nextBoolean() ? 1 << 16 : 1 << 20);
            } else if (random.nextInt(3000) == 0) {
                auto.tables().get(0).dropUnseenSince(auto.tables().get(0).clock() - 1);
            }
            Features shown = row(random, step);
            Features due = row(random, step);
            double[] served = {auto.logit(shown), auto.logit(due)};

            assertThat(new double[] {auto.score(shown), auto.learn(due, random.nextInt(9) < due.value(0) / 2, 1)})
                    .as("step %d", step)
                    .isEqualTo(served);
        }
        assertThat(auto.table().evictions()).isPositive();
    }

    @Test
    void scoringOtherRowsLeavesNoTraceInTheState() {
        Auto busy = auto(1 << 18);
        Auto quiet = auto(1 << 18);
        var random = new SplittableRandom(1);
        for (int step = 0; step < OLD; step++) {
            Features x = row(random, step);
            busy.score(row(random, step));
            busy.learn(x, step % 7 == 0, 1);
            quiet.learn(x, step % 7 == 0, 1);
        }

        assertThat(StateDigest.of(busy::write)).isEqualTo(StateDigest.of(quiet::write));
    }

    @Test
    void aWordThatIsACategoryInSomeRowsOfABlockAndANumberInOthersLearnsFromAllOfThem() {
        Auto auto = auto(1 << 20);
        var random = new SplittableRandom(1);
        for (int step = 0; step < OLD; step++) {
            auto.learn(word(2 + step % 2, step % 2 == 0 ? Tags.CATEGORY : Tags.NUMERIC), random.nextInt(4) == 0, 1);
        }
        auto.settle();
        for (int step = 0; step < 40; step++) {
            auto.learn(word(1, step % 2 == 0 ? Tags.CATEGORY : Tags.NUMERIC), step % 4 == 0, 1);
        }
        auto.settle();

        var linear = new LinearModel(Constants.RELEASED, true, 0);
        Slot slot = auto.tables().get(0).find(word(1, Tags.CATEGORY)).of(0);
        var term = new Term();
        term.fold(slot.words(), slot.start(), linear);
        assertThat(term.clicks).isCloseTo(10, withinPercentage(1));
        assertThat(term.others).isCloseTo(30, withinPercentage(1));
    }

    private static Features word(long key, int form) {
        var x = new Features();
        x.add(key, WORDS | form, form == Tags.NUMERIC ? 2 : 1);
        return x;
    }
}
