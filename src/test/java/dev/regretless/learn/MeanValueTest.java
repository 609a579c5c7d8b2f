package dev.regretless.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeanValueTest {
    private static final int ADVERTISERS = 5;

    private static Features row(int advertiser, long user) {
        var x = new Features();
        x.add(Hashes.pair(advertiser, 4), Tags.CATEGORY, 1);
        x.add(Hashes.pair(user, 2), Tags.CATEGORY, 1);
        x.add(Hashes.pair(user % 30, 3), Tags.CATEGORY, 1);
        return x;
    }

    /** Values are log-normal, with a geometric mean of 0.6 of the mean. Every user is new. */
    private static MeanValue taught(long seed, double currency) {
        var random = new SplittableRandom(seed);
        var mean = new MeanValue(currency, 1 << 20);
        for (int sale = 0; sale < 10_000; sale++) {
            int advertiser = random.nextInt(ADVERTISERS);
            mean.learn(
                    row(advertiser, sale), currency * Math.pow(5, advertiser) * Math.exp(random.nextGaussian() - 0.5));
        }
        return mean;
    }

    private static double served(MeanValue mean, int advertiser) {
        return LongStream.range(30_000, 30_030)
                .mapToDouble(user -> mean.of(row(advertiser, user)))
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1e-6", "3, 1e9", "4, 1"})
    void itFindsEachMeanInAnyCurrency(long seed, double currency) {
        MeanValue mean = taught(seed, currency);
        for (int advertiser = 0; advertiser < ADVERTISERS; advertiser++) {
            assertThat(served(mean, advertiser)).isCloseTo(currency * Math.pow(5, advertiser), withinPercentage(15));
        }
    }

    @Test
    void oneHugeOrderMovesNothingFar() {
        MeanValue mean = taught(5, 1);
        double[] before = {served(mean, 0), served(mean, 1)};
        mean.learn(row(0, 20_000), 1e15);

        assertThat(served(mean, 0) / before[0]).isBetween(1.0, 1.2);
        assertThat(served(mean, 1) / before[1]).isBetween(1.0, 1.1);
    }
}
