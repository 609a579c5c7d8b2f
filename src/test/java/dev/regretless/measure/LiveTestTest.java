package dev.regretless.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Assignment;
import dev.regretless.feature.Example;
import dev.regretless.feature.Hashes;
import dev.regretless.predict.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Live tests in a closed market. The heaviest 1% of users have a tenth of it at a skew of 2, and a fifth at 3. */
class LiveTestTest {
    private static final int USERS = 20_000;
    private static final String NEW = "new";

    /** How the challenger's arm differs from serving, and whether impressions say whose they are. */
    private record Trial(double skew, double share, double gain, double lost, boolean withUnits, int impressions) {

        /** Returns the challenger's standing after each 200 impressions. Users differ in click rate and bid too. */
        List<ArmStanding> run(long seed) {
            var random = new SplittableRandom(seed);
            Split split = Split.NONE.with(NEW, share);
            var test = new LiveTest(split);
            var looks = new ArrayList<ArmStanding>();
            var row = new Example();
            for (int i = 1; i <= impressions; i++) {
                long unit = Hashes.pair(seed, (long) (USERS * Math.pow(random.nextDouble(), skew)));
                String arm = split.armOf(Split.bucketOf(unit));
                double rate = 0.1 * Hashes.uniform(unit, 1) * (arm.equals(NEW) ? 1 + gain : 1);
                double bid = (0.5 + Hashes.uniform(unit, 2)) * random.nextDouble(0.5, 1.5);
                row.setLabel(random.nextDouble() < rate);
                row.assign(new Assignment(Hashes.of(arm), withUnits ? unit : 0, bid));
                if (!arm.equals(NEW) || random.nextDouble() >= lost) {
                    test.add(row, 1);
                }
                if (i % 200 == 0) {
                    looks.add(test.standings().get(1));
                }
            }
            return looks;
        }

        long seedsThatEver(int seeds, Predicate<ArmStanding> found) {
            return LongStream.range(0, seeds)
                    .filter(seed -> run(seed).stream().anyMatch(found))
                    .count();
        }
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(doubles = {0.5, 0.05})
    void equalModelsAreCalledWronglyInAtMostOneTestOfTwentyHoweverOftenOneLooks(double share) {
        assertThat(new Trial(3, share, 0, 0, true, 100_000)
                        .seedsThatEver(
                                200, arm -> arm.verdict() != Contest.Verdict.UNDECIDED || arm.splitFault() != null))
                .isLessThanOrEqualTo(10);
    }

    @Test
    void aChallengerThatEarnsAQuarterMoreIsCalledBetterWithItsGainForEachUnit() {
        List<ArmStanding> looks = new Trial(2, 0.5, 0.25, 0, true, 400_000).run(1);
        ArmStanding last = looks.get(looks.size() - 1);

        assertThat(last.verdict()).isEqualTo(Contest.Verdict.BETTER);
        assertThat(0.25 * 0.05 * 400_000 / USERS)
                .isBetween(last.difference().lower(), last.difference().upper());
    }

    @Test
    void anArmThatLosesHalfOfItsImpressionsIsAFaultAndHasNoVerdict() {
        List<ArmStanding> looks = new Trial(2, 0.5, 0, 0.5, true, 400_000).run(1);

        assertThat(looks.get(looks.size() - 1)).satisfies(last -> {
            assertThat(last.splitFault()).contains("where the shares give it 50.0%");
            assertThat(last.verdict()).isEqualTo(Contest.Verdict.UNDECIDED);
        });
    }

    @Test
    void heavyUsersWhoseImpressionsNameNoUnitShowAsAFault() {
        assertThat(new Trial(3, 0.5, 0, 0, false, 100_000).seedsThatEver(20, arm -> arm.splitFault() != null))
                .isGreaterThan(12);
    }
}
