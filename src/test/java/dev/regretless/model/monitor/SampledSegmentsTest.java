package dev.regretless.model.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Rows;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SampledSegmentsTest {
    private static final double RATE = 0.05;
    private static final double KEPT = 0.04;

    /** There are about as many clicks as non-clicks that are kept, so half the noise in a rate is the sample's. */
    @Test
    void aThinSampleOfTheNonClicksFlagsNoHealthyValue() {
        var watched =
                new WatchedModel("{'learner':{'type':'ftrl'},'segments':['site'],'negativeSampleRate':" + KEPT + "}");
        var random = new SplittableRandom(1);
        double clickShare = RATE / (RATE + KEPT * (1 - RATE));
        var flagged = new TreeSet<String>();
        for (int minute = 0; minute < 600; minute++) {
            watched.minutes(
                    1,
                    () -> IntStream.range(0, 200)
                            .mapToObj(row -> Rows.json(
                                    "{'features':{'site':'s%d'},'label':%b,'probability':%s}",
                                    random.nextInt(10), random.nextDouble() < clickShare, RATE))
                            .toList());
            flagged.addAll(watched.flagged("site"));
        }

        assertThat(watched.monitor().values("site")).hasSize(10);
        assertThat(flagged).isEmpty();
    }
}
