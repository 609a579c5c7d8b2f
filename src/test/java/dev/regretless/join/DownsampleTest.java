package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.join.Delivered.Way;
import dev.regretless.join.Scenario.Kind;
import dev.regretless.join.Scenario.Times;
import dev.regretless.join.Scenario.Upset;
import dev.regretless.measure.ScoreSums;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A model that learns a tenth of the non-clicks, beside a twin that learns them all. */
@Tag("slow")
class DownsampleTest {
    private static final String SAMPLED = ",'downsample':0.1";

    private static Delivered deliver(Way way, String settings, Scenario scenario) throws IOException {
        return new Delivered(way, ",'memory':'2MiB'" + settings)
                .send(Reports.of(scenario), 0, scenario.windows())
                .settle();
    }

    private static Scenario scenario(long seed, double lateShare, Upset... upsets) {
        return new Scenario(seed, 24, 0.02, 150, lateShare, Times.BOTH, List.of(upsets));
    }

    @ParameterizedTest
    @CsvSource({"1, auto, LIVE, 0", "2, auto, BACKLOG, 0.4", "3, ftrl, TOPICS, 0", "4, ftrl, LIVE, 0.4"})
    void pricesAndMetersAreThoseOfAllTheTraffic(long seed, String learner, Way way, double lateShare)
            throws IOException {
        String type = ",'learner':{'type':'" + learner + "'}";
        Delivered twin = deliver(way, type, scenario(seed, lateShare));
        Delivered model = deliver(way, type + SAMPLED, scenario(seed, lateShare));
        ScoreSums all = twin.logged.model().status().tally().total();
        ScoreSums sample = model.logged.model().status().tally().total();

        assertThat(sample.clickCount()).isEqualTo(all.clickCount());
        assertThat(sample.examples() + (double) model.join().downsampled()).isEqualTo(all.examples());
        assertThat(sample.examples() - sample.clickCount())
                .isCloseTo(0.1 * (all.examples() - all.clickCount()), withinPercentage(3));
        assertThat(sample.weight()).isCloseTo(all.weight(), withinPercentage(3));
        assertThat(model.join().feeds().correction())
                .isEqualTo(twin.join().feeds().correction());
        assertThat(model.hasShown(FeedFault.values())).isFalse();
        for (int site = 0; site < Scenario.NEW_SITE; site++) {
            assertThat(model.servedBetween(site, 16, 24).getAverage())
                    .isCloseTo(twin.servedBetween(site, 16, 24).getAverage(), withinPercentage(10));
        }
    }

    @Test
    void theGuardJudgesEveryImpression() throws IOException {
        Scenario lossy = scenario(5, 0, new Upset(Kind.CLICKS_LOST, Scenario.ALL, 10, 14, 0.8));
        long withheld = deliver(Way.LIVE, "", lossy).join().withheld();

        assertThat(withheld).isGreaterThan(25_000);
        assertThat(deliver(Way.LIVE, SAMPLED, lossy).join().withheld()).isCloseTo(withheld, withinPercentage(5));
    }

    @Test
    void aLogThatFailsAndRestartsChangeNothing() throws IOException {
        Scenario scenario = scenario(6, 0.4);
        var disturbed = new Delivered(Way.LIVE, SAMPLED);
        disturbed.logged.failEvery(17);
        disturbed.send(Reports.of(scenario), 0, 4);
        Delivered twin = new Delivered(Way.LIVE, SAMPLED).send(Reports.of(scenario), 0, 4);

        assertThat(disturbed.join().downsampled()).isPositive();
        assertThat(disturbed.logged.model().stateChecksum())
                .isEqualTo(twin.logged.model().stateChecksum());
    }
}
