package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The figures that docs/feeds.md gives for the guard's test. */
@Tag("slow")
class GuardPowerTest {

    private static final String LEARNER = ",'learner':{'type':'ftrl'},'memory':'1MiB'";
    private static final int SEEDS = 20;
    private static final int HEALTHY_WINDOWS = 16;

    /** Returns the clicks that were due between the start of a loss and its alarm. */
    private static double clicksUntilAlarm(long seed, double clicks, double lost, double windows) {
        var loss = new Scenario.Upset(Scenario.Kind.CLICKS_LOST, Scenario.ALL, HEALTHY_WINDOWS, Double.MAX_VALUE, lost);
        Delivered model =
                run(new Scenario(seed, HEALTHY_WINDOWS + windows, 0.2, clicks, 0, Scenario.Times.BOTH, List.of(loss)));
        return model.looks.stream()
                .filter(look -> look.faults().contains(FeedFault.CLICKS_SHORT))
                .mapToDouble(look -> clicks * (look.at() - HEALTHY_WINDOWS))
                .findFirst()
                .orElse(Double.POSITIVE_INFINITY);
    }

    private static Delivered run(Scenario scenario) {
        try {
            return new Delivered(Delivered.Way.LIVE, LEARNER).send(Reports.of(scenario), 0, scenario.windows());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Each row has the clicks in a window, the share that is lost, and the clicks after which nine seeds in ten show
     * it.
     */
    @ParameterizedTest
    @CsvSource({"20, 1, 50", "20, 0.7, 150", "100, 1, 80", "100, 0.5, 250", "1000, 1, 400", "1000, 0.3, 1500"})
    void aLossShowsWithinTheStatedClicks(double clicks, double lost, double stated) {
        double[] needed = LongStream.range(0, SEEDS)
                .mapToDouble(seed -> clicksUntilAlarm(seed, clicks, lost, stated / clicks + 0.1))
                .sorted()
                .toArray();

        assertThat(needed[0]).isPositive();
        assertThat(needed[needed.length * 9 / 10 - 1]).isLessThanOrEqualTo(stated);
    }

    /** A week has 1,008 of the default window. */
    @ParameterizedTest
    @ValueSource(doubles = {20, 100, 400})
    @Tag("long")
    void healthyWeeksHardlyEverRaiseAnAlarm(double clicks) {
        long alarms = LongStream.range(0, 50)
                .mapToObj(seed -> run(new Scenario(seed, 1008, 0.2, clicks, 0, Scenario.Times.BOTH, List.of())))
                .filter(model -> model.hasShown(FeedFault.values()))
                .count();
        System.out.println(alarms + " of 50 weeks with " + clicks + " clicks a window had an alarm");

        assertThat(alarms).isLessThanOrEqualTo(2);
    }
}
