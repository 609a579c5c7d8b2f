package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Feed;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BusyValuesTest {

    /** A value's showings are kept as a bit for each tick of time, and a busy one's are all set. */
    @Test
    void aModelWhoseValuesAreShownAllTheTimeCanBeRestartedAtAnyMoment() throws IOException {
        var restarted = new LoggedModel(Rows.settings("{'clickWindow':'2s','memory':'8MiB'}"));
        var twin = new LoggedModel(Rows.settings("{'clickWindow':'2s','memory':'8MiB'}"));
        var random = new SplittableRandom(1);
        for (int step = 0; step < 300; step++) {
            List<String> shown = IntStream.range(100 * step, 100 * step + 100)
                    .mapToObj(id -> Rows.json("{'id':'e%d','features':{'ad':'a%d'}}", id, random.nextInt(50)))
                    .toList();
            List<String> clicked = IntStream.range(10 * step, 10 * step + 10)
                    .mapToObj(id -> Rows.json("{'id':'e%d'}", 10 * id))
                    .toList();
            for (LoggedModel model : List.of(restarted, twin)) {
                model.apply(1_700_000_000_000L + 100 * step, Rows.event(Feed.IMPRESSIONS, shown));
                model.apply(1_700_000_000_000L + 100 * step, Rows.event(Feed.CLICKS, clicked));
            }
            if (step % 20 == 0) {
                restarted.restart();
            }
        }

        assertThat(restarted.model().stateChecksum()).isEqualTo(twin.model().stateChecksum());
    }
}
