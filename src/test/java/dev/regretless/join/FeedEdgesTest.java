package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.model.Event;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes of settings, and feeds that are unusual from the start. */
class FeedEdgesTest {
    private static FeedSimulation simulation(AdTraffic traffic, FeedPipeline pipeline, boolean timed) {
        return new FeedSimulation("ftrl", 1, traffic, pipeline, timed);
    }

    private static void patch(FeedSimulation simulation, String key, String value) throws IOException {
        simulation.send(new Event.Reconfigure(Map.of(key, value)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMuchShorterWindowDropsNothing(boolean timed) throws IOException {
        FeedSimulation simulation = simulation(
                AdTraffic.STEADY
                        .withWindow(Duration.ofMinutes(10))
                        .withVolume(at -> 20_000)
                        .withDelay(random -> random.nextExponential() / 5),
                FeedPipeline.CLEAN,
                timed);
        simulation.runUntil(5);
        patch(simulation, "clickWindow", "1m");
        simulation.runUntil(14);
        assertThat(simulation.join().withheld()).isZero();
        assertThat(simulation.faults()).isEmpty();
        assertThat(simulation.join().feeds().lateShare()).isCloseTo(Math.exp(-0.5), within(0.07));
    }

    @Test
    void aLongerWindowKeepsTheGuardAndTheCorrection() throws IOException {
        AdTraffic slow =
                AdTraffic.STEADY.withDelay(random -> random.nextDouble() < 0.4 ? random.nextDouble(2, 4) : 0.1);
        FeedSimulation simulation = simulation(slow, PipelineFault.NINE_IN_TEN_CLICKS_LOST, true);
        simulation.runUntil(PipelineFault.FROM + 3);
        double correction = simulation.join().feeds().correction();
        patch(simulation, "clickWindow", "70s");
        assertThat(simulation.join().feeds().correction()).isCloseTo(correction, withinPercentage(2));
        simulation.runUntil(PipelineFault.FROM + 6);
        assertThat(simulation.faults()).contains(FeedFault.CLICKS_SHORT);
    }

    @Test
    void usersWhoAreSlowerThanTheLongestWaitAreNoFault() throws IOException {
        FeedSimulation simulation = simulation(
                AdTraffic.STEADY.withVolume(at -> 10_000).withDelay(random -> random.nextDouble(0.1, 0.3)),
                FeedPipeline.CLEAN,
                false);
        patch(simulation, "maxClickWait", "1s");
        simulation.runUntil(8);
        assertThat(simulation.join().withheld()).isZero();
    }

    @Test
    void clicksThatOneStalledSenderDeliversTooLateShowAndAreNotTakenForSlowUsers() throws IOException {
        FeedPipeline stalled =
                (message, random) -> message.delivered = message.click && message.sender == 0 && message.happened > 5
                        ? Math.max(25, message.happened)
                        : message.happened;
        FeedSimulation simulation = simulation(AdTraffic.STEADY, stalled, true);
        simulation.runUntil(25.1);
        assertThat(simulation.faults()).contains(FeedFault.CLICKS_BEHIND);
        simulation.runUntil(45);
        assertThat(simulation.faults()).isEmpty();
        assertThat(simulation.join().feeds().correction()).isOne();
    }

    @Test
    void impressionsDatedHoursBeforeTheirClicksShow() throws IOException {
        FeedSimulation simulation =
                simulation(AdTraffic.STEADY, (message, random) -> message.clockError = message.click ? 0 : -300, true);
        simulation.runUntil(2);
        assertThat(simulation.faults()).containsExactly(FeedFault.CLICKS_BEHIND, FeedFault.JOINS_SHORT);
    }

    @Test
    void trafficThatFallsAwayLeavesOnlySlowClicksAndIsNoFault() throws IOException {
        AdTraffic nightly = AdTraffic.STEADY
                .withVolume(at -> at % 30 < 10 ? 2000 : 5)
                .withDelay(random ->
                        random.nextDouble() < 0.4 ? 1 + 5 * random.nextExponential() : random.nextDouble(0.2));
        FeedSimulation simulation = simulation(nightly, FeedPipeline.CLEAN, false);
        int faultySteps = 0;
        while (simulation.now() < 90) {
            simulation.step();
            faultySteps += simulation.faults().isEmpty() ? 0 : 1;
        }
        // Only the first seconds of each morning may show, until the first prompt click.
        assertThat(faultySteps).isLessThan(15);
        assertThat(simulation.join().withheld()).isZero();
    }
}
