package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Rows;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TopCalibrationApiTest extends SharedService {
    /** A tenth is served twice its rate, and the rest so far too low that the overall calibration is 1. */
    @Test
    void anOverbidOnTheHighestScoresShowsEverywhereThoughTheMeanIsRight() {
        create("{}");
        List<String> rows = IntStream.range(0, 5000)
                .mapToObj(t -> Rows.json(
                        "{'features':{'ad':'a%d'},'label':%b,'probability':%s}",
                        t % 10, t / 10 % 10 == 0, t % 10 == 0 ? 0.2 : 0.8 / 9))
                .toList();

        http.lines(m + "/update", rows).ok();

        JsonNode view = http.get(m).ok();
        assertThat(view.path("calibration").asDouble()).isCloseTo(1, within(1e-9));
        assertThat(Stream.of(
                        view, view.path("recent"), http.get(m + "/history").ok().at("/hours/0")))
                .allSatisfy(figures ->
                        assertThat(figures.path("topCalibration").asDouble()).isCloseTo(2, within(0.05)));
        assertThat(http.metric("top_calibration{model='" + m + "'}"))
                .isEqualTo(view.at("/recent/topCalibration").asDouble());
    }

    @Test
    void theClientsExampleMayBringTheProbabilityThatItWasServedWith() {
        create("{}");
        try (RegretlessClient client = RegretlessClient.builder(http.address()).build()) {
            client.model(m).example(Map.of("ad", "a"), true, 0.25);

            assertThat(client.flush(Duration.ofMinutes(1))).isTrue();
            assertThat(http.get(m).ok().path("logLoss").asDouble()).isCloseTo(Math.log(4), within(1e-9));
            assertThatThrownBy(() -> client.model(m).example(Map.of(), true, 1.5))
                    .hasMessageContaining("from 0 to 1");
        }
    }
}
