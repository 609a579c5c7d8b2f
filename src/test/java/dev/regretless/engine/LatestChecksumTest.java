package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.format.row.Format;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LatestChecksumTest {
    private static List<Long> taken(LiveModel model) throws IOException {
        model.currentStatus();
        LatestChecksum.Taken taken = model.latestChecksum().get().orElseThrow();
        return List.of(taken.position(), taken.value());
    }

    @Test
    void replicasTakeItAfterTheSameRecordAndOneThatHasStrayedDiffers(@TempDir Path directory) throws IOException {
        try (var pods = new Replicas(directory, 2)) {
            pods.get(0).create("m", Rows.document("{'learner':{'type':'ftrl'}}"));
            LiveModel first = pods.get(0).model("m");
            LiveModel second = pods.get(1).model("m");
            Engines.learn(first, 0, 100);
            pods.clock.advance(Duration.ofMinutes(10).toMillis());
            Engines.learn(first, 100, 200);

            assertThat(taken(first))
                    .containsExactly(
                            2L, Long.parseLong(first.checksums().checksum().substring(0, 12), 16))
                    .isEqualTo(taken(second));

            second.replica()
                    .whilePaused(() -> Rows.train(
                            second.model(),
                            Format.JSONL,
                            Rows.examples(900, 901).get(0)));
            Engines.learn(first, 200, 300);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> taken(first).get(0) == 3 && taken(second).get(0) == 3);
            assertThat(taken(first)).isNotEqualTo(taken(second));
        }
    }
}
