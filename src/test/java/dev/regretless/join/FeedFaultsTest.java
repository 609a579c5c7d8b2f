package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault of a pipeline, with and without times, beside a twin that gets the same traffic on a clean feed. */
@Tag("slow")
class FeedFaultsTest {
    private static final long SEED = 1;
    private static final double END = 54;
    private static final Map<String, Outcome> TWINS = new HashMap<>();

    /**
     * What a run gave from the start of the fault on.
     *
     * @param served at each step
     * @param shownAfter windows until the status first named a fault
     */
    private record Outcome(double[] served, double shownAfter, JoinStatus end) {
        double mean() {
            return Arrays.stream(served).average().orElseThrow();
        }
    }

    static Stream<Arguments> faults() {
        return Stream.of(PipelineFault.values())
                .flatMap(fault -> Stream.of(Arguments.of(fault, false), Arguments.of(fault, true)));
    }

    private static Outcome run(FeedSimulation simulation, double from, double end) throws IOException {
        simulation.runUntil(from);
        assertThat(simulation.faults()).isEmpty();
        DoubleStream.Builder served = DoubleStream.builder();
        double shownAfter = Double.POSITIVE_INFINITY;
        while (simulation.now() < end) {
            simulation.step();
            served.add(simulation.probability());
            shownAfter = simulation.faults().isEmpty() ? shownAfter : Math.min(shownAfter, simulation.now() - from);
        }
        return new Outcome(served.build().toArray(), shownAfter, simulation.join());
    }

    private static Outcome run(String learner, FeedPipeline pipeline, boolean timed) throws IOException {
        return run(new FeedSimulation(learner, SEED, AdTraffic.STEADY, pipeline, timed), PipelineFault.FROM, END);
    }

    private static Outcome twin(String learner, boolean timed) throws IOException {
        if (!TWINS.containsKey(learner + timed)) {
            TWINS.put(learner + timed, run(learner, FeedPipeline.CLEAN, timed));
        }
        return TWINS.get(learner + timed);
    }

    private static void assertAlwaysClose(Outcome outcome, Outcome twin) {
        assertThat(IntStream.range(0, twin.served.length).mapToDouble(step -> outcome.served[step] / twin.served[step]))
                .allSatisfy(ratio -> assertThat(ratio).isBetween(0.85, 1.15));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultShowsWithinTwoWindowsAndBiasesNothing(PipelineFault fault, boolean timed) throws IOException {
        Outcome outcome = run("ftrl", fault, timed);
        assertAlwaysClose(outcome, twin("ftrl", timed));
        if (fault.shows) {
            // At 80 clicks a window, two windows hold barely enough evidence of a loss of half.
            assertThat(outcome.shownAfter).isLessThanOrEqualTo(fault == PipelineFault.HALF_THE_CLICKS_LOST ? 2.5 : 2);
        } else {
            assertThat(outcome.shownAfter).isInfinite();
        }
        assertThat(outcome.end.feeds().faults()).isEmpty();
        if (fault.losesNothing) {
            assertThat(outcome.end.withheld()).isZero();
            assertThat(outcome.end.joined()).isCloseTo(twin("ftrl", timed).end.joined(), withinPercentage(1));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void withTwiceTheClicksALossOfHalfShowsWithinTwoWindowsToo(long seed) throws IOException {
        var simulation = new FeedSimulation(
                "auto",
                seed,
                AdTraffic.STEADY.withVolume(at -> 4000),
                PipelineFault.HALF_THE_CLICKS_LOST,
                seed % 2 == 0);
        assertThat(run(simulation, PipelineFault.FROM, PipelineFault.FROM + 2).shownAfter)
                .isFinite();
    }

    /** At any one moment auto is about 6% off even on a clean feed, since it follows the last few hundred clicks. */
    @ParameterizedTest
    @MethodSource("faults")
    void autoServesWhatItsTwinDoesOnAverage(PipelineFault fault, boolean timed) throws IOException {
        assertThat(run("auto", fault, timed).mean())
                .isCloseTo(twin("auto", timed).mean(), withinPercentage(15));
    }

    @ParameterizedTest
    @EnumSource(
            names = {"CLICKS_DRIFT", "CLICKS_STALL", "IMPRESSION_BACKLOG", "NINE_IN_TEN_CLICKS_LOST", "ALL_CLICKS_LOST"
            })
    void thinTrafficIsNotBiasedEither(PipelineFault fault) throws IOException {
        // Two clicks a window, and everything in the fault takes ten times as many windows but for its delays.
        AdTraffic thin = AdTraffic.STEADY.withVolume(at -> 50);
        FeedPipeline stretched = (message, random) -> {
            var scaled = new FeedPipeline.Message(message.click, message.happened / 10, message.sender);
            fault.carry(scaled, random);
            message.delivered += scaled.delivered - scaled.happened;
            message.copies = scaled.copies;
        };
        for (boolean timed : List.of(false, true)) {
            assertAlwaysClose(
                    run(new FeedSimulation("ftrl", SEED, thin, stretched, timed), 10 * PipelineFault.FROM, 10 * END),
                    run(
                            new FeedSimulation("ftrl", SEED, thin, FeedPipeline.CLEAN, timed),
                            10 * PipelineFault.FROM,
                            10 * END));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"HALF_THE_SENDERS_LATE", "HALF_THE_CLICKS_LOST", "CLICKS_REORDERED", "CLICKS_STALL"})
    void clicksThatAreAlwaysLateDoNotHideAFault(PipelineFault fault) throws IOException {
        AdTraffic traffic = AdTraffic.STEADY.withDelay(
                random -> random.nextDouble() < 0.3 ? random.nextDouble(1, 4) : random.nextDouble(0.3));
        assertAlwaysClose(
                run(new FeedSimulation("ftrl", SEED, traffic, fault, false), PipelineFault.FROM, END),
                run(new FeedSimulation("ftrl", SEED, traffic, FeedPipeline.CLEAN, false), PipelineFault.FROM, END));
    }

    @ParameterizedTest
    @EnumSource(names = {"HALF_THE_CLICKS_LOST", "CLICKS_REORDERED", "IMPRESSION_BACKLOG"})
    void restartsAndFailuresToReadTheLogChangeNothing(PipelineFault fault) throws IOException {
        for (boolean timed : List.of(false, true)) {
            var steady = new FeedSimulation("ftrl", SEED, AdTraffic.STEADY, fault, timed);
            var disturbed = new FeedSimulation("ftrl", SEED, AdTraffic.STEADY, fault, timed);
            disturbed.logged.failEvery(97);
            for (double until = 3.3; until < END; until += 4.1) {
                steady.runUntil(until);
                disturbed.runUntil(until);
                assertThat(disturbed.logged.model().stateChecksum())
                        .isEqualTo(steady.logged.model().stateChecksum());
                disturbed.logged.restart();
                assertThat(disturbed.join().feeds()).isEqualTo(steady.join().feeds());
            }
        }
    }
}
