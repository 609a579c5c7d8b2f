package dev.regretless.join;

import static dev.regretless.join.ConversionMarket.ADVERTISERS;
import static dev.regretless.join.ConversionMarket.CHILD;
import static dev.regretless.join.ConversionMarket.DAY;
import static dev.regretless.join.ConversionMarket.WINDOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Example;
import dev.regretless.measure.Score;
import dev.regretless.measure.ScoreSums;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Delays that depend on the row, in a {@link ConversionMarket}. */
@Tag("slow")
class StagedLabelsTest {
    private static final String FTRL = ",'learner':{'type':'ftrl'}";

    private static void assertPricesWithin(ConversionMarket market, double percent) {
        for (int advertiser = 0; advertiser < ADVERTISERS; advertiser++) {
            assertThat(market.served(advertiser))
                    .as("the rate of advertiser %d", advertiser)
                    .isCloseTo(market.rate(advertiser), withinPercentage(percent));
            assertThat(market.servedValue(advertiser))
                    .as("the value of advertiser %d", advertiser)
                    .isCloseTo(ConversionMarket.meanValue(advertiser), withinPercentage(percent));
        }
    }

    @Test
    void everyAdvertiserIsPricedRightAndNoFixedWindowIsAsGood() throws IOException {
        var market = new ConversionMarket(1, 14_400, CHILD);
        market.runUntil(3);
        assertThat(market.logged.join().feeds().unseenDelayMillis()).isBetween(27 * DAY, 29 * DAY);
        market.runUntil(31);

        assertPricesWithin(market, 20);
        assertBeatsEveryWindow(market);
        assertThat(market.logged.join().feeds().unseenDelayMillis()).isZero();
        assertThat(market.logged.join().feeds().faults()).isEmpty();
        ScoreSums sums = market.logged.model().status().tally().total();
        assertThat(sums.examples()).as("each row once").isCloseTo(market.clicks.size(), withinPercentage(3));
        assertThat(sums.calibration()).isCloseTo(1, withinPercentage(5));
    }

    @Test
    @Tag("long")
    void onTenSeedsPricesHoldFromDayThirtyAndFollowAHalving() {
        LongStream.rangeClosed(11, 20)
                .parallel()
                .forEach(seed -> assertThatNoException().as("seed %d", seed).isThrownBy(() -> {
                    var market = new ConversionMarket(seed, 57_600, CHILD);
                    for (int day = 30; day <= 35; day++) {
                        market.runUntil(day);
                        assertPricesWithin(market, 20);
                    }
                    assertBeatsEveryWindow(market);
                    int[] halved = {0, 4, 7, 9};
                    IntStream.of(halved).forEach(market::halve);
                    for (int advertiser : halved) {
                        market.runUntil(35 + Math.max(1, 3 * ConversionMarket.meanDelay(advertiser)));
                        assertThat(market.served(advertiser) / market.rate(advertiser))
                                .as("advertiser %d, which was at 2 when it halved", advertiser)
                                .isLessThan(1.5);
                    }
                }));
    }

    private static void assertBeatsEveryWindow(ConversionMarket market) {
        double own = market.clicks.stream()
                .mapToDouble(click -> loss(click, click.served()))
                .sum();
        for (long window : new long[] {WINDOW, DAY / 24, DAY / 4, DAY, 3 * DAY, 7 * DAY}) {
            assertThat(own)
                    .as("a window of %.2f days", (double) window / DAY)
                    .isLessThan(lossWith(window, market.clicks));
        }
    }

    /** The loss of a model that is told, one window after each click, whether it has converted. */
    private static double lossWith(long window, List<ConversionMarket.Click> clicks) {
        var model = new Model(Rows.settings("{'priorRate':0.01}"));
        var row = new Example();
        double loss = 0;
        int told = 0;
        for (ConversionMarket.Click click : clicks) {
            for (; clicks.get(told).time() + window <= click.time(); told++) {
                row.set(clicks.get(told).row()).setLabel(clicks.get(told).convertsWithin(window));
                Rows.take(model, row);
            }
            loss += loss(click, model.score(click.row()));
        }
        return loss;
    }

    private static double loss(ConversionMarket.Click click, double probability) {
        return Score.ofProbability(probability).loss(click.convertsWithin(30 * DAY));
    }

    /** It has no parent, and the heap holds a tenth of the rows of the days that it follows. */
    @Test
    void aModelOfClicksWithAThinSampleIsUnbiasedToo() throws IOException {
        var market = new ConversionMarket(2, 28_800, ",'memory':'8MiB'");
        market.runUntil(6);

        assertThat(market.logged.join().followed()).isBetween(8000L, 20_000L);
        assertThat(market.logged.join().withheld()).isZero();
        for (int advertiser = 0; advertiser <= 5; advertiser++) {
            assertThat(market.served(advertiser)).isCloseTo(market.rate(advertiser), withinPercentage(25));
        }
    }

    @Test
    void restartsAndALogThatFailsChangeNothing() throws IOException {
        var disturbed = new ConversionMarket(3, 7200, CHILD + ",'memory':'1MiB'");
        var twin = new ConversionMarket(3, 7200, CHILD + ",'memory':'1MiB'");
        disturbed.logged.failEvery(97);
        disturbed.runUntil(2);
        twin.runUntil(2);

        assertThat(twin.logged.join().followed()).isBetween(500L, 3000L);
        assertThat(disturbed.logged.model().stateChecksum())
                .isEqualTo(twin.logged.model().stateChecksum());
        assertThat(disturbed.logged.join().followed())
                .isEqualTo(twin.logged.join().followed());
    }

    @Test
    void conversionsBeyondTheHorizonDoNotCount() throws IOException {
        var market = new ConversionMarket(4, 14_400, CHILD + FTRL);
        market.logged.apply(0, new Event.Reconfigure(Map.of("horizon", DAY / 2 + "ms")));
        market.runUntil(8);
        int advertiser = 6;

        assertThat(market.logged.join().expired()).isGreaterThan(500);
        assertThat(market.served(advertiser))
                .isCloseTo(
                        market.rate(advertiser) * (1 - Math.exp(-0.5 / ConversionMarket.meanDelay(advertiser))),
                        withinPercentage(20));
    }
}
