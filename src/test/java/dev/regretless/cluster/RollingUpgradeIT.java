package dev.regretless.cluster;

import static dev.regretless.cluster.LocalCluster.replica;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Upgrades a cluster from the first release's jar to this one, under traffic. Pods are replaced as Kubernetes does it:
 * the new one becomes ready, and then the old one leaves the load balancer and gets SIGTERM.
 */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
@Tag("long")
class RollingUpgradeIT {
    private static final String SETTINGS = "{'memory':'8MiB','clickWindow':'2s'}";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Map<String, String> NEW = Map.of();

    private final List<String> models = new ArrayList<>(List.of("examples", "ads"));
    private volatile List<Integer> serving = List.of();
    private LocalCluster cluster;
    private AdTraffic traffic;

    @Test
    void noAcknowledgedEventIsLostAndNoPredictionFails() throws Exception {
        Map<String, String> old = Map.of("REPLICA_JAR", Releases.jar("0.1.0").toString());
        try (var started = new LocalCluster()) {
            cluster = started;
            cluster.run("start", "kafka");
            cluster.run("start", "s3");
            add(1, old);
            add(2, old);
            models.forEach(model -> replica(1).put(model, SETTINGS).ok());
            try (var running = new AdTraffic(this::anyPod)) {
                traffic = running;
                traffic.awaitMore();
                models.forEach(replica(1)::snapshot);

                replace(1, 3, NEW);
                administerThroughBoth(replica(3), replica(2));
                assertPodsAgreeAndHaveEveryEvent();
                assertThat(raise().err()).contains("not every pod", replica(2).address() + " answered 404");
                assertLevel(3, FormatLevel.V1);

                // The pod that goes back starts from snapshots that the new release wrote.
                models.forEach(replica(3)::snapshot);
                replace(3, 4, old);
                assertPodsAgreeAndHaveEveryEvent();

                replace(2, 5, NEW);
                replace(4, 6, NEW);
                assertLevel(6, FormatLevel.V1);
                // An old pod that the operator has overlooked, outside the load balancer.
                cluster.run(old, "start", "9");
                Cli raised = raise();
                assertThat(raised.status()).as(raised.err()).isZero();
                serving.forEach(pod -> assertLevel(pod, FormatLevel.NEWEST));
                assertPodsAgreeAndHaveEveryEvent();

                await().atMost(PATIENCE)
                        .untilAsserted(() -> replica(9)
                                .post("ads/predict", "{'features':{}}")
                                .refused(503));

                // One model is recovered from a snapshot at the new level, and the others replay the raise.
                replica(5).snapshot("ads");
                add(7, NEW);
                models.forEach(model ->
                        assertThat(replica(7).put(model, SETTINGS).status()).isEqualTo(200));
                assertThatThrownBy(() -> add(8, old)).hasMessageContaining("format " + FormatLevel.NEWEST.number());
                assertPodsAgreeAndHaveEveryEvent();
            }
        }
    }

    /** Has the new pod write every kind of event that the old one must be able to read. */
    private void administerThroughBoth(Http newPod, Http oldPod) {
        for (String model : List.of("restored", "twin", "deleted")) {
            assertThat(newPod.put(model, SETTINGS).status()).isEqualTo(201);
            assertThat(oldPod.put(model, SETTINGS).status()).isEqualTo(200);
        }
        newPod.send("DELETE", "deleted", "").ok();
        models.addAll(List.of("restored", "twin"));

        oldPod.lines("twin/update", Rows.examples(0, 300)).ok();
        oldPod.copy("twin", newPod, "restored");
        String snapshot = newPod.snapshot("restored");
        newPod.lines("restored/update", Rows.allClicked(5000, 5100)).ok();
        newPod.post("restored/rollback", "{'snapshot':'%s'}", snapshot).ok();
        long before = newPod.version("restored");
        oldPod.lines("restored/update", Rows.allClicked(6000, 6100)).ok();
        newPod.lines("restored/update", Rows.examples(300, 600)).ok();
        assertThat(newPod.undo("restored", before, before + 100)).isEqualTo(100);
        oldPod.lines("twin/update", Rows.examples(300, 600)).ok();
        await().atMost(PATIENCE).until(() -> oldPod.checksum("restored").equals(oldPod.checksum("twin")));

        newPod.send("PATCH", "restored", Rows.json("{'clickWindow':'1m'}")).ok();
        for (String challenger : List.of("promoted", "removed", "kept")) {
            newPod.put("restored/challengers/" + challenger, "{'learner':{'type':'ftrl'}}")
                    .ok();
        }
        newPod.lines("restored/update", Rows.examples(600, 700)).ok();
        newPod.send("DELETE", "restored/challengers/removed", "").ok();
        newPod.post("restored/challengers/promoted/promote", "").ok();
        newPod.post("restored/freeze", "").ok();
    }

    private Http anyPod() {
        List<Integer> pods = serving;
        return replica(pods.get(ThreadLocalRandom.current().nextInt(pods.size())));
    }

    private void add(int pod, Map<String, String> release) throws IOException {
        cluster.run(release, "start", Integer.toString(pod), "--regretless.drain=2s");
        serving = Stream.concat(serving.stream(), Stream.of(pod)).toList();
    }

    private void replace(int leaving, int coming, Map<String, String> release) throws IOException {
        add(coming, release);
        traffic.awaitMore();
        serving = serving.stream().filter(pod -> pod != leaving).toList();
        cluster.run("stop", Integer.toString(leaving));
    }

    /** Runs the command of the chart's hook. */
    private Cli raise() {
        return Cli.run(Stream.concat(
                        Stream.of("format", "--raise"),
                        serving.stream().map(pod -> "--server=" + replica(pod).address()))
                .toArray());
    }

    private static void assertLevel(int pod, FormatLevel level) {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(replica(pod).metric("format_level")).isEqualTo(level.number()));
    }

    private void assertPodsAgreeAndHaveEveryEvent() {
        traffic.awaitMore();
        traffic.withoutWrites(() -> await().atMost(PATIENCE).untilAsserted(() -> {
            for (String model : models) {
                assertThat(serving.stream()
                                .map(pod ->
                                        replica(pod).get(model + "/checksum").ok())
                                .distinct())
                        .as("the checksums of %s on the pods %s", model, serving)
                        .hasSize(1);
            }
            assertThat(anyPod().get("examples").ok().path("examples").asLong()).isEqualTo(traffic.examples());
            assertThat(anyPod().version("ads")).isEqualTo(traffic.adEvents());
        }));
    }
}
