package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.regretless.support.Rows;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DownsampleApiTest extends SharedService {
    private static final int ROWS = 20_000;

    /** One site has a click in 50 impressions, and the other one in 10. */
    private JsonNode report(int from) {
        http.lines(
                        m + "/clicks",
                        IntStream.range(from, from + ROWS)
                                .filter(row -> row / 2 % (row % 2 == 0 ? 50 : 10) == 0)
                                .mapToObj(row -> Rows.json("{'id':'e%d','time':1700000000}", row))
                                .toList())
                .ok();
        http.lines(
                        m + "/impressions",
                        IntStream.range(from, from + ROWS)
                                .mapToObj(row -> Rows.json(
                                        "{'id':'e%d','time':1700000000,'features':{'site':'s%d'}}", row, row % 2))
                                .toList())
                .ok();
        return await().atMost(Duration.ofMinutes(1))
                .until(() -> http.get(m).ok(), it -> it.at("/join/pending").asLong() == 0);
    }

    @Test
    void theViewTheMetricsAndTheSegmentsAccountForWhatIsLeftOut() {
        create("{'clickWindow':'100ms','downsample':0.2,'segments':['site']}");
        JsonNode model = report(0);

        long leftOut = model.at("/join/downsampled").asLong();
        assertThat(model.path("clicks").asLong()).isEqualTo(1200);
        assertThat(model.path("examples").asLong() + leftOut).isEqualTo(ROWS);
        assertThat(leftOut).isCloseTo(15_040, withinPercentage(2));
        assertThat(http.metric("impressions_downsampled_total{model=\"" + m + "\"}"))
                .isEqualTo((double) leftOut);
        assertThat(http.get(m + "/segments").ok().at("/0/values"))
                .hasSize(2)
                .allSatisfy(value -> assertThat(value.path("clickRate").asDouble())
                        .isCloseTo(value.path("value").asString().equals("s0") ? 0.02 : 0.1, withinPercentage(15)));
        assertThat(predict("{'site':'s0'}")).isCloseTo(0.02, withinPercentage(25));
    }

    @Test
    void anUndoLeavesTheSampleThatATwinWouldHaveAndARollbackKeepsTheSetting() {
        assertThat(create("{'clickWindow':'100ms'}").at("/settings/downsample").asDouble())
                .isOne();
        String unsampled = http.snapshot(m);
        http.send("PATCH", m, Rows.json("{'downsample':0.2}")).ok();
        JsonNode first = report(0);
        long version = report(ROWS).path("version").asLong();

        http.undo(m, first.path("version").asLong(), version);
        JsonNode undone = http.get(m).ok();
        assertThat(undone.path("examples")).isEqualTo(first.path("examples"));
        assertThat(undone.at("/join/downsampled")).isEqualTo(first.at("/join/downsampled"));

        http.post(m + "/rollback", "{'snapshot':'%s'}", unsampled).ok();
        assertThat(http.get(m).ok().at("/settings/downsample").asDouble()).isEqualTo(0.2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1.5", "10", "'0.1'"})
    void whatIsNoShareIsRefused(String share) {
        http.put(m, "{'downsample':%s}", share).refused(400, "downsample", "from 0.001 to 1");
    }
}
