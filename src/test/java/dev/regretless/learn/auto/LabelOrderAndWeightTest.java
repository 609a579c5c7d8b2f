package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateDigest;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Six ads with known rates, whose labels come in each form that a feed may give them. */
@Tag("slow")
class LabelOrderAndWeightTest {
    private static final double[] RATES = {0.004, 0.01, 0.03, 0.06, 0.1, 0.15};
    private static final int EXAMPLES = 200_000;
    private static final int BLOCK = 10_000;

    private final Learner auto = new Auto(Constants.RELEASED, true, true, true, 1 << 20);
    private final int[] shown = new int[RATES.length];
    private final int[] due = new int[RATES.length];
    private SplittableRandom random = new SplittableRandom(2);

    private static Features row(int ad, int site) {
        var x = new Features();
        x.add(Hashes.pair(1, ad), Tags.of(Hashes.of("ad"), Tags.CATEGORY), 1);
        x.add(Hashes.pair(2, site), Tags.of(Hashes.of("site"), Tags.CATEGORY), 1);
        x.add(Features.INTERCEPT_KEY, Tags.of(Features.INTERCEPT_KEY, Tags.NUMERIC), 1);
        return x;
    }

    /**
     * Draws clicks from a stream that has exactly the true rate in each 10,000 of an ad's impressions. With independent
     * draws, the rarest ad's own clicks would be 20% off its rate once in 50 runs.
     */
    private long clicks(int ad, int impressions) {
        long clicks = 0;
        for (int i = 0; i < impressions; i++) {
            int left = BLOCK - shown[ad] % BLOCK;
            due[ad] = left == BLOCK ? (int) Math.round(RATES[ad] * BLOCK) : due[ad];
            int click = random.nextInt(left) < due[ad] ? 1 : 0;
            due[ad] -= click;
            shown[ad]++;
            clicks += click;
        }
        return clicks;
    }

    private double served(int ad, int site) {
        return Logistic.sigmoid(auto.logit(row(ad, site)));
    }

    private void assertServesTheTrueRates() {
        for (int ad = 0; ad < RATES.length; ad++) {
            assertThat(served(ad, 0)).as("ad %d", ad).isCloseTo(RATES[ad], withinPercentage(20));
        }
    }

    /** In release 0.2.0, the root of the mean squared error is from 0.057 to 0.085. */
    @ParameterizedTest
    @CsvSource({"counts, 50", "counts, 3000", "click first, 50", "click first, 3000", "click last, 1000"})
    void asCountsOrAsTwoWeightedRows(String form, int impressions) {
        assertThat(typicalError(run -> run.sendTotals(form, impressions))).isLessThan(0.09);
    }

    /** Returns the root of the mean squared error of the logarithms of the served rates, over the ads and 20 seeds. */
    private static double typicalError(Consumer<LabelOrderAndWeightTest> send) {
        return Math.sqrt(overSeeds(20, run -> {
            send.accept(run);
            return IntStream.range(0, RATES.length)
                    .mapToDouble(ad -> Math.pow(Math.log(run.served(ad, 0) / RATES[ad]), 2))
                    .average()
                    .orElseThrow();
        }));
    }

    /** Returns the mean of a figure over new learners, with the seeds from 0 up. */
    private static double overSeeds(int seeds, ToDoubleFunction<LabelOrderAndWeightTest> figure) {
        return IntStream.range(0, seeds)
                .mapToDouble(seed -> {
                    var run = new LabelOrderAndWeightTest();
                    run.random = new SplittableRandom(seed);
                    return figure.applyAsDouble(run);
                })
                .average()
                .orElseThrow();
    }

    private void sendTotals(String form, int impressions) {
        for (int t = 0; t < EXAMPLES / impressions; t++) {
            Features x = row(t % RATES.length, random.nextInt(3));
            long clicks = clicks(t % RATES.length, impressions);
            if (form.equals("counts")) {
                auto.learnCounts(x, clicks, impressions - clicks);
                continue;
            }
            for (boolean click : form.equals("click first") ? List.of(true, false) : List.of(false, true)) {
                if (!click || clicks > 0) {
                    auto.learn(x, click, click ? clicks : impressions - clicks);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 3000, 3000", "false, 3000, 3000", "false, 500, 5000", "false, 300, 300"})
    void inBatchesThatAreGroupedByLabel(boolean clicksFirst, int smallest, int largest) {
        double error = typicalError(run -> {
            for (int sent = 0; sent < EXAMPLES; ) {
                int size = run.random.nextInt(smallest, largest + 1);
                run.sendGrouped(size, clicksFirst, run.auto);
                sent += size;
            }
        });
        assertThat(error).isLessThan(0.075);
    }

    private void sendGrouped(int size, boolean clicksFirst, Learner... learners) {
        Map<Boolean, List<Integer>> ads =
                random.ints(size, 0, RATES.length).boxed().collect(Collectors.partitioningBy(ad -> clicks(ad, 1) > 0));
        for (boolean click : List.of(clicksFirst, !clicksFirst)) {
            for (int ad : ads.get(click)) {
                Features x = row(ad, random.nextInt(3));
                Stream.of(learners).forEach(learner -> learner.learn(x, click, 1));
            }
        }
    }

    @Test
    void rowsThatWaitToBeShuffledSurviveARestart() throws IOException {
        for (int batch = 0; batch < 3; batch++) {
            sendGrouped(2000, false, auto);
        }
        Learner resumed = new Auto(Constants.RELEASED, true, true, true, 1 << 20);
        var bytes = new ByteArrayOutputStream();
        StateWriter.write(bytes, FormatLevel.NEWEST, auto::write);
        StateReader.read(ByteBuffer.wrap(bytes.toByteArray()), in -> {
            resumed.read(in);
            return resumed;
        });
        double before = served(0, 0);
        sendGrouped(2000, false, auto, resumed);
        assertThat(served(0, 0)).isNotEqualTo(before);
        assertThat(StateDigest.of(resumed::write)).isEqualTo(StateDigest.of(auto::write));
    }

    @Test
    void aReportThatHasEachRowOnceIsServedAsReported() {
        for (int t = 0; t < 2 * RATES.length; t++) {
            double clicks = 1e9 * RATES[t / 2] * (1 + t % 2);
            auto.learnCounts(row(t / 2, t % 2), clicks, 1e9 - clicks);
        }
        for (int t = 0; t < 2 * RATES.length; t++) {
            assertThat(served(t / 2, t % 2)).isCloseTo(RATES[t / 2] * (1 + t % 2), withinPercentage(3));
        }
    }

    @Test
    void liveExamplesOverruleAnOldReport() {
        auto.learnCounts(row(0, 0), 1e7, 99e7);
        for (int t = 0; t < 20_000; t++) {
            auto.learn(row(0, 0), random.nextDouble() < 0.05, 1);
        }
        assertThat(served(0, 0)).isCloseTo(0.05, withinPercentage(20));
    }

    @Test
    void countsFollowARealChangeWithinAFewRows() {
        for (int t = 0; t < 126; t++) {
            int ad = t % RATES.length;
            long clicks = clicks(t >= 108 && ad == 2 ? 4 : ad, 2000);
            auto.learnCounts(row(ad, 0), clicks, 2000 - clicks);
        }
        assertThat(served(2, 0)).isCloseTo(RATES[4], withinPercentage(15));
        assertThat(served(5, 0)).isCloseTo(RATES[5], withinPercentage(15));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneLongRunOfALabelIsARealChangeAndIsNotHeldBack(boolean click) {
        for (int t = 0; t < 10_000; t++) {
            auto.learn(row(5, 0), clicks(5, 1) > 0, 1);
        }
        for (int t = 0; t < 1000; t++) {
            auto.learn(row(5, 0), click, 1);
        }
        assertThat(served(5, 0)).isCloseTo(click ? 1 : 0, within(0.05));
    }

    @Test
    void withOneNonClickInTwentyKeptAndWeighted() {
        for (int t = 0; t < 3 * EXAMPLES; t++) {
            int ad = random.nextInt(RATES.length);
            boolean click = clicks(ad, 1) > 0;
            if (click || random.nextInt(20) == 0) {
                auto.learn(row(ad, random.nextInt(3)), click, click ? 1 : 20);
            }
        }
        assertServesTheTrueRates();
    }

    /** One row in 2,000 weighs 50. It is a click, or else a non-click of an ad whose non-clicks are sampled. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void heavyRowsThatComeSeldomButRegularlyKeepTheirWeight(boolean areClicks) {
        double sum = 0;
        for (int t = 1; t <= EXAMPLES; t++) {
            if (t % 2000 == 0) {
                auto.learn(row(0, 0), areClicks, 50);
            } else {
                boolean sampledAd = areClicks || t % 2000 == 1000;
                auto.learn(row(sampledAd ? 0 : 5, 0), !areClicks && (sampledAd || clicks(5, 1) > 0), 1);
            }
            if (t > EXAMPLES - 2000) {
                sum += served(0, 0) / 2000;
            }
        }
        assertThat(sum).isCloseTo(areClicks ? 50 / 2049.0 : 1 / 51.0, withinPercentage(50));
    }

    @ParameterizedTest
    @CsvSource({"0.001, 10", "0.05, 10", "0.0003, 50"})
    void shuffledRowsWithHeavyClicksAreNotTakenForGrouped(double clickShare, double clickWeight) {
        var runs = new LabelRuns();
        for (int t = 0; t < EXAMPLES; t++) {
            boolean click = random.nextDouble() < clickShare;
            runs.add(row(random.nextInt(3), 0), click, click ? clickWeight : 1);
            assertThat(runs.areGrouped()).as("row %d", t).isFalse();
        }
    }

    /** The second case has the weights that make up for late clicks. */
    @ParameterizedTest
    @CsvSource({"1, 10", "1.3, 1"})
    void weightedRowsThatMeetTheirTwinsByChanceAreNotTakenForTotals(double clickWeight, int oneIn) {
        double highest = 0;
        for (int t = 0; t < 2 * EXAMPLES; t++) {
            boolean click = random.nextDouble() < 0.01 / clickWeight;
            if (click || random.nextInt(oneIn) == 0) {
                double logit = auto.learn(row(0, random.nextInt(2)), click, click ? clickWeight : oneIn * (1 + 1e-9));
                highest = t < EXAMPLES / 2 ? 0 : Math.max(highest, Logistic.sigmoid(logit));
            }
        }
        assertThat(highest).isLessThan(0.04);
    }

    @Test
    void labelsThatRepeatLikeClockworkDoNotMakeItGuessTheNextOne() {
        var served = new DoubleSummaryStatistics();
        for (int t = 0; t < 3000; t++) {
            auto.learn(row(0, 0), t % 10 == 0, 1);
            served.accept(t < 2900 ? 0.1 : served(0, 0));
        }
        assertThat(List.of(served.getMin(), served.getMax()))
                .allSatisfy(p -> assertThat(p).isBetween(0.05, 0.15));
    }

    /** The figure is the mean squared error of release 0.2.0's logits, over the second half of the rows. */
    @Test
    void onShuffledRowsItStaysNearTheTruth() {
        assertThat(overSeeds(12, LabelOrderAndWeightTest::errorOnShuffledRows)).isLessThan(0.00774);
    }

    private double errorOnShuffledRows() {
        double squares = 0;
        for (int t = 0; t < EXAMPLES; t++) {
            int ad = random.nextInt(RATES.length);
            double logit = auto.learn(row(ad, random.nextInt(3)), clicks(ad, 1) > 0, 1);
            squares += t < EXAMPLES / 2 ? 0 : Math.pow(logit - Math.log(RATES[ad] / (1 - RATES[ad])), 2);
        }

        return squares / (EXAMPLES / 2);
    }
}
