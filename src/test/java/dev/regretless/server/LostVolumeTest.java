package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.Model;
import dev.regretless.client.RegretlessClient;
import dev.regretless.support.FaultyProxy;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A service comes back with none of its data, at the address that a sidecar follows. A client follows the sidecar. */
@Tag("slow")
class LostVolumeTest {
    private static final String ROW = "{'features':{'site':'s1'}}";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static void awaitProblem(Http follower, String saying) {
        long failures = (long) follower.metric("follower_failures_total{model='m'}");
        await().atMost(PATIENCE)
                .until(() -> follower.metric("follower_failures_total{model='m'}") > failures + 1
                        && follower.get("m").text().contains(saying));
    }

    @Test
    void followersKeepTheirCopiesUntilItHasAWarmModelOfTheName(@TempDir Path data) throws IOException {
        try (Server lost = Services.start(data.resolve("lost"));
                Server empty = Services.start(data.resolve("empty"));
                var address = new FaultyProxy(lost.address())) {
            var before = new Http(lost.address());
            var after = new Http(empty.address());
            before.put("m", "{}").ok();
            before.lines("m/update", Rows.examples(0, 500)).ok();
            JsonNode answer = before.post("m/predict", ROW).ok();
            Services.start(data.resolve("copies"), "regretless.follow=" + address.address())
                    .close();
            address.spoil((path, service) -> after.get(path));

            try (Server sidecar = Services.start(data.resolve("copies"), "regretless.follow=" + address.address());
                    var client = RegretlessClient.builder(sidecar.address()).build()) {
                var follower = new Http(sidecar.address());
                Model local = client.follow("m");
                awaitProblem(follower, "another deployment");
                after.put("m", "{}").ok();
                after.send("DELETE", "m", "").ok();
                after.put("m", "{}").ok();
                awaitProblem(follower, "no warm model");
                assertThat(follower.post("m/predict", ROW).ok()).isEqualTo(answer);
                assertThat(local.status().version()).isEqualTo(500);

                after.lines("m/update", Rows.examples(1000, 1600)).ok();
                await().atMost(PATIENCE).until(() -> local.status().version() == 600);
                after.send("DELETE", "m", "").ok();
                after.put("m", "{}").ok();
                await().atMost(PATIENCE).until(() -> local.status().version() == 0);
            }
        }
    }
}
