package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.format.row.Format;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.support.PublicData;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Traffic that changes for real, on feeds that deliver everything. */
@Tag("slow")
class HealthyFeedsTest {
    private static final AdTraffic DEFAULT_WINDOW = AdTraffic.STEADY.withWindow(Duration.ofMinutes(10));

    private static FeedSimulation clean(AdTraffic traffic, boolean timed) {
        return new FeedSimulation("auto", 1, traffic, FeedPipeline.CLEAN, timed);
    }

    /** What was served over what was clicked, however late, between two times. */
    private static double calibration(FeedSimulation simulation, double from, double until) throws IOException {
        simulation.runUntil(from);
        simulation.served = 0;
        simulation.clicks = 0;
        simulation.runUntil(until);
        return simulation.served / simulation.clicks;
    }

    private static void assertNoFaultUntil(FeedSimulation simulation, double until) throws IOException {
        while (simulation.now() < until) {
            simulation.step();
            if (!simulation.faults().isEmpty()) {
                throw new AssertionError(simulation.faults() + " at window " + simulation.now());
            }
        }
        assertThat(simulation.join().withheld()).isZero();
        assertThat(simulation.logged.model().status().labelOrder().share()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWeekOfBurstsAndDailyCyclesDropsNothingAndShowsNoFault(boolean timed) throws IOException {
        assertAHealthyWeek(1, timed);
    }

    @Test
    @Tag("long")
    void norDoTwentyOtherWeeks() throws IOException {
        for (int seed = 21; seed <= 40; seed++) {
            assertAHealthyWeek(seed, seed % 2 == 0);
        }
    }

    private static void assertAHealthyWeek(long seed, boolean timed) throws IOException {
        DoubleUnaryOperator crowds = AdTraffic.bursts(2 * seed - 1, 0.3, 0.7);
        DoubleUnaryOperator moods = AdTraffic.bursts(2 * seed, 0.5, 0.15);
        AdTraffic traffic = DEFAULT_WINDOW
                .withVolume(at -> 1500 * AdTraffic.daily(at, 0.7) * crowds.applyAsDouble(at))
                .withRate(at -> AdTraffic.RATE * AdTraffic.daily(at + 30, 0.3) * moods.applyAsDouble(at));
        var week = new FeedSimulation("auto", seed, traffic, FeedPipeline.CLEAN, timed);
        week.runUntil(2);
        week.served = 0;
        week.clicks = 0;
        assertNoFaultUntil(week, 7 * 144);
        assertThat(week.served / week.clicks).isCloseTo(1, within(0.03));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGradualFallIsFollowed(boolean timed) throws IOException {
        FeedSimulation falling = clean(
                AdTraffic.STEADY.withRate(at ->
                        AdTraffic.RATE * Math.pow(0.5, Math.max(0, Math.min(2, (at - 10) / 20)))),
                timed);
        assertNoFaultUntil(falling, 70);
        assertThat(calibration(falling, 70, 90)).isCloseTo(1, within(0.15));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuddenFallIsHeldUntilAnOperatorAcceptsIt(boolean timed) throws IOException {
        FeedSimulation fallen = clean(AdTraffic.STEADY.withRate(at -> at < 18 ? AdTraffic.RATE : 0.01), timed);
        fallen.runUntil(20);
        assertThat(fallen.faults()).containsExactly(FeedFault.CLICKS_SHORT);
        fallen.runUntil(23);
        assertThat(fallen.probability()).isCloseTo(AdTraffic.RATE, withinPercentage(15));
        assertThat(fallen.join().feeds().held()).isGreaterThan(4 * 2000);
        fallen.send(new Event.AcceptFeeds());
        assertNoFaultUntil(fallen, 50);
        assertThat(fallen.join().feeds().held()).isLessThan(200);
        assertThat(calibration(fallen, 50, 90)).isCloseTo(1, within(0.15));
    }

    @ParameterizedTest
    @CsvSource({"0.01, 0", "0, 2"})
    void aFallIsAcceptedAfterADayUnlessNoClickComesAtAll(double rate, int faultsAfter) throws IOException {
        FeedSimulation fallen = clean(DEFAULT_WINDOW.withRate(at -> at < 18 ? AdTraffic.RATE : rate), false);
        fallen.runUntil(18 + 144);
        assertThat(fallen.faults()).contains(FeedFault.CLICKS_SHORT);
        assertThat(fallen.probability()).isCloseTo(AdTraffic.RATE, withinPercentage(15));
        fallen.runUntil(18 + 144 + 40);
        assertThat(fallen.faults()).hasSize(faultsAfter);
        assertThat(fallen.probability()).isCloseTo(rate > 0 ? rate : AdTraffic.RATE, withinPercentage(25));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void talkingDatasDelaysAreCorrectedFor(boolean timed) throws IOException {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("yyyy-MM-dd H:mm[:ss]");
        double[] delays = PublicData.lines("as-published/talkingdata-with-times.csv.gz").stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .filter(cells -> !cells[6].isEmpty())
                .mapToDouble(cells ->
                        Duration.between(LocalDateTime.parse(cells[5], format), LocalDateTime.parse(cells[6], format))
                                        .toSeconds()
                                / 600.0)
                .toArray();
        FeedSimulation slow = clean(DEFAULT_WINDOW.withDelay(random -> delays[random.nextInt(delays.length)]), timed);
        assertThat(calibration(slow, 2 * 144, 3 * 144)).isBetween(0.95, 1.05);
        assertThat(slow.join().withheld()).isZero();
        double late = (double) Arrays.stream(delays).filter(delay -> delay > 1).count() / delays.length;
        assertThat(slow.join().feeds().lateShare()).isCloseTo(late, within(0.03));
    }

    @Test
    void theLateShareIsRightWhenMillionsOfImpressionsComeBeforeTheClick() throws IOException {
        AdTraffic heavy = AdTraffic.STEADY
                .withWindow(Duration.ofSeconds(20))
                .withVolume(at -> 400_000)
                .withDelay(random -> random.nextDouble() < 0.4 ? random.nextDouble(4, 4.6) : random.nextDouble(0.5));
        var simulation = new FeedSimulation("ftrl", 1, heavy, FeedPipeline.CLEAN, true);
        simulation.runUntil(6.9);
        // Each late click came after its impression had left the last million, and none yet for a row that is followed.
        // So only the sample of ids knew one in eight.
        JoinStatus early = simulation.join();
        assertThat(early.estimatedLate()).isPositive().isEqualTo(8.0 * early.late());
        simulation.runUntil(7.5);
        JoinStatus join = simulation.join();
        assertThat(join.feeds().lateShare()).isCloseTo(0.4, within(0.02));
        assertThat(join.feeds().windowFor99Millis()).isEqualTo(5 * 20_000);
    }

    @Test
    void labelledExamplesThatLoseTheirClicksAreLearnedAndRaiseTheAlarm() {
        var model = new Model(Rows.settings("{}"));
        var random = new SplittableRandom(1);
        DoubleConsumer train = rate -> Rows.train(
                model,
                Format.VW,
                random.doubles(20_000)
                        .mapToObj(u -> (u < rate ? 1 : 0) + " |site a")
                        .collect(Collectors.joining("\n")));
        train.accept(0.04);
        assertThat(model.status().join().feeds().faults()).isEmpty();
        train.accept(0.004);
        assertThat(model.status().join().feeds().faults()).containsExactly(FeedFault.LABELS_SHORT);
        assertThat(Rows.predict(model, "{'site':'a'}")).isLessThan(0.01);
        train.accept(0.04);
        assertThat(model.status().join().feeds().faults()).isEmpty();
    }
}
