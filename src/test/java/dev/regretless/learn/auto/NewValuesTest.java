package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Logistic;
import dev.regretless.predict.RowExpander;
import dev.regretless.support.Rows;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a value gets that has never been seen, and one that has been seen very often. Each case has ten seeds. */
@Tag("slow")
class NewValuesTest {
    private static final int SEEDS = 10;
    private static final int SITES = 5;
    private static final RowExpander INTERCEPT =
            new RowExpander(Rows.settings("{}").features());

    private static Features row(int ad, int site) {
        var x = new Features();
        x.add(Hashes.pair(2, ad), Tags.of(2L << 40, Tags.CATEGORY), 1);
        x.add(Hashes.pair(3, site), Tags.of(3L << 40, Tags.CATEGORY), 1);
        return INTERCEPT.expand(x);
    }

    /**
     * @param power an ad's share of the rows goes with this power of its rate
     * @param brokenFrom the row from which the first ad has no clicks
     */
    @ParameterizedTest
    @CsvSource({
        "0.06, 0.06,  0,  40000,  40000, 1.35",
        "0.06, 0.06,  0,  70000,  40000, 1.35",
        "0.02, 0.1,   2, 100000, 100000, 1.8",
        "0.02, 0.1,  -2, 100000, 100000, 1.8"
    })
    void anUnseenAdIsServedAboutTheMeanAdsRate(
            double low, double high, int power, int rows, int brokenFrom, double factor) {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new SplittableRandom(seed);
            double[] rates =
                    random.doubles(30 + seed).map(u -> low + u * (high - low)).toArray();
            double[] shares =
                    Arrays.stream(rates).map(rate -> Math.pow(rate, power)).toArray();
            Arrays.parallelPrefix(shares, Double::sum);
            var auto = new Auto(Constants.RELEASED, true, true, true, 1 << 24);
            for (int t = 0; t < rows; t++) {
                int ad = -1 - Arrays.binarySearch(shares, random.nextDouble(shares[shares.length - 1]));
                boolean broken = ad == 0 && t >= brokenFrom;
                auto.learn(row(ad, random.nextInt(SITES)), random.nextDouble() < rates[ad] && !broken, 1);
            }
            assertThat(Logistic.sigmoid(auto.logit(row(-1, 0)))
                            / Arrays.stream(rates).average().orElseThrow())
                    .as("seed %d", seed)
                    .isBetween(1 / factor, factor);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aWellKnownAdWhoseRateNeverChangesKeepsItsPrice(int clickWeight) {
        double rate = 0.08;
        Features x = row(0, 0);
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new SplittableRandom(seed);
            var auto = new Auto(Constants.RELEASED, true, false, true, 1 << 24);
            var served = new DoubleSummaryStatistics();
            for (int t = 0; t < 300_000; t++) {
                boolean click = random.nextDouble() < rate / (rate + (1 - rate) * clickWeight);
                double logit = auto.learn(x, click, click ? clickWeight : 1);
                served.accept(t < 20_000 ? 1 : Logistic.sigmoid(logit) / rate);
            }
            assertThat(new double[] {served.getMin(), served.getMax()})
                    .as("seed %d", seed)
                    .containsExactly(new double[] {1, 1}, within(0.3));
        }
    }
}
