package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Rows;
import java.time.Duration;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

class MaxAgeApiTest extends SharedService {
    @Test
    void aModelThatGetsNoMoreRowsForgetsByItselfAndSoDoesItsFollower() {
        create("{}");
        http.lines(m + "/update", Rows.examples(0, 200)).ok();
        try (RegretlessClient client = RegretlessClient.builder(http.address()).build()) {
            var follower = client.follow(m);

            DoubleSupplier gap = () -> follower.predict(Map.of("site", "s7")).probability()
                    - follower.predict(Map.of("site", "never seen")).probability();
            assertThat(gap.getAsDouble()).isNotZero();

            http.send("PATCH", m, Rows.json("{'features':{'maxAge':'1s'}}")).ok();

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> http.get(m).ok().path("features").asLong() == 0 && gap.getAsDouble() == 0);
            assertThat(http.get(m).ok().path("evictions").asLong()).isZero();
        }
    }
}
