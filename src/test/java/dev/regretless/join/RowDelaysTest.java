package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import java.util.ArrayList;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RowDelaysTest {
    /** The two sites differ by so little that the gain from telling them apart stays near the limit. */
    @Test
    void aVerdictOnWhetherDelaysDifferLastsForManyClicks() {
        var lengths = new ArrayList<Integer>();
        for (int seed = 0; seed < 20; seed++) {
            var random = new SplittableRandom(seed);
            var delays = new RowDelays();
            var row = new Features();
            for (int click = 0, since = 0; click < 30_000; click++) {
                int site = random.nextInt(2);
                row.clear();
                row.add(Hashes.pair(site, 2), Tags.CATEGORY, 1);
                boolean before = delays.differ();
                delays.learn(row, 0, random.nextDouble() < 0.3 + 0.06 * site);
                if (delays.differ() != before) {
                    lengths.add(click - since);
                    since = click;
                }
            }
        }

        assertThat(lengths).hasSizeGreaterThan(30).allMatch(clicks -> clicks >= 20);
    }
}
