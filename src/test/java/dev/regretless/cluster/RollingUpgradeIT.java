package dev.regretless.cluster;

import static dev.regretless.cluster.LocalCluster.replica;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.follow.ModelCopy;
import dev.regretless.log.kafka.TopicWriter;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Following;
import dev.regretless.support.Http;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;

/**
 * Upgrades a cluster from the jars of earlier releases to this one. In a rolling upgrade, pods are replaced as
 * Kubernetes does it: the new one becomes ready, and then the old one leaves the load balancer and gets SIGTERM.
 */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
class RollingUpgradeIT {
    private static final String BROKER = "127.0.0.1:19092";

    /** This release runs another revision, so old and new pods really differ in their weights. */
    private static final String SETTINGS = "{'memory':'8MiB','clickWindow':'2s'}";

    private static final String FOLLOWED = "examples";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Map<String, String> NEW = Map.of();

    private final List<String> models = new ArrayList<>(List.of("examples", "ads"));

    /** Moves from pod to pod, as behind a load balancer. */
    private final ModelCopy follower = new ModelCopy(FOLLOWED);

    private volatile List<Integer> serving = List.of();
    private LocalCluster cluster;
    private AdTraffic traffic;
    private int messages;
    private int undone;

    @BeforeEach
    void startTheStorage() throws IOException {
        cluster = new LocalCluster();
        cluster.run("start", "kafka");
        cluster.run("start", "s3");
    }

    @AfterEach
    void stopEverything() throws IOException {
        cluster.close();
    }

    @Test
    void fromTheReleaseBeforeNoAcknowledgedEventIsLostAndNoPredictionFails() throws Exception {
        Map<String, String> old = Map.of("REPLICA_JAR", Releases.jar("0.2.0").toString());
        add(1, old);
        add(2, old);
        replica(1).put("examples", SETTINGS).ok();
        replica(1).put("ads", "{'memory':'8MiB','clickWindow':'2s'}").ok();
        addSource();
        try (var running = new AdTraffic(this::anyPod)) {
            traffic = running;
            traffic.awaitMore();
            models.forEach(replica(1)::snapshot);

            replace(1, 3, NEW);
            administerThroughBoth(replica(3), replica(2));
            assertPodsHaveEveryEvent(RollingUpgradeIT::counts);
            assertThat(replica(3).checksum("examples")).isNotEqualTo(replica(2).checksum("examples"));
            assertThat(raise().err()).contains("not every pod", replica(2).address() + " is at level 2 and supports 2");

            // The pod that goes back must pass over the snapshots that the new release has written.
            models.forEach(replica(3)::snapshot);
            replace(3, 4, old);
            assertPodsHaveEveryEvent(RollingUpgradeIT::counts);

            // The two new pods migrate from different snapshots.
            replace(2, 5, NEW);
            models.forEach(replica(4)::snapshot);
            add(6, NEW);
            serving = List.of(5, 6);
            assertPodsHaveEveryEvent(RollingUpgradeIT::counts);
            assertLevel(6, FormatLevel.V2);

            // The operator has overlooked the old pod 4, which is outside the load balancer.
            Cli raised = raise();
            assertThat(raised.status()).as(raised.err()).isZero();
            serving.forEach(pod -> assertLevel(pod, FormatLevel.NEWEST));
            assertPodsHaveEveryEvent(RollingUpgradeIT::checksums);
            await().atMost(PATIENCE)
                    .untilAsserted(() ->
                            replica(4).post("ads/predict", "{'features':{}}").refused(503));

            add(7, NEW);
            assertThat(replica(7).put("examples", SETTINGS).status()).isEqualTo(200);
            assertThat(replica(7).undo("examples", 0, 20)).isEqualTo(20);
            undone = 20;
            assertThatThrownBy(() -> add(8, old)).hasMessageContaining("format " + FormatLevel.NEWEST.number());
            assertPodsHaveEveryEvent(RollingUpgradeIT::checksums);
        }
    }

    @Test
    void fromTheFirstReleaseTheClusterIsStoppedAndItsFirstNewPodRaisesIt() throws Exception {
        cluster.run(Map.of("REPLICA_JAR", Releases.jar("0.1.0").toString()), "start", "1");
        replica(1).put("m", "{'memory':'8MiB','clickWindow':'1h'}").ok();
        for (int from = 0; from < 400; from += 200) {
            replica(1).snapshot("m");
            replica(1).lines("m/update", Rows.examples(from, from + 100)).ok();
            replica(1)
                    .lines("m/impressions", Rows.impressions(from + 100, from + 200))
                    .ok();
        }
        cluster.run("kill", "1");

        add(2, NEW);
        add(3, NEW);
        assertLevel(3, FormatLevel.NEWEST);
        assertThat(replica(3).undo("m", 0, 50)).isEqualTo(50);
        await().atMost(PATIENCE).until(() -> checksums(replica(2), "m").equals(checksums(replica(3), "m")));
        JsonNode view = replica(2).get("m").ok();
        assertThat(List.of(
                        view.path("examples").asInt(), view.at("/join/pending").asInt()))
                .containsExactly(150, 200);
    }

    private void addSource() throws IOException {
        try (var writer = new TopicWriter(BROKER)) {
            writer.create("events", 2);
        }
        replica(1)
                .put("topic", "{'memory':'8MiB','sources':[{'connection':'k','topic':'events','from':'earliest'}]}")
                .ok();
        models.add("topic");
    }

    private void produce() throws IOException {
        try (var writer = new TopicWriter(BROKER)) {
            writer.send(
                    "events",
                    Rows.examples(messages, messages + 50).stream().collect(Collectors.toMap(row -> row, row -> row)));
        }
        messages += 50;
    }

    /** Each pod writes every kind of event that it may, and the other must apply it. */
    private void administerThroughBoth(Http newPod, Http oldPod) {
        for (String model : List.of("restored", "deleted")) {
            assertThat(newPod.put(model, "{'memory':'8MiB'}").status()).isEqualTo(201);
            assertThat(oldPod.put(model, "{'memory':'8MiB'}").status()).isEqualTo(200);
        }
        newPod.send("DELETE", "deleted", "").ok();
        models.add("restored");
        newPod.put("examples/challengers/copy", "{'start':'copy'}").ok();
        newPod.put("examples/challengers/empty", "{'learner':{'type':'auto'}}").ok();

        oldPod.copy("examples", oldPod, "restored");
        String snapshot = oldPod.snapshot("restored");
        newPod.lines("restored/update", Rows.allClicked(-100, 0)).ok();
        newPod.post("restored/rollback", "{'snapshot':'%s'}", snapshot).refused(409, "format level 3");
        oldPod.post("restored/rollback", "{'snapshot':'%s'}", snapshot).ok();
        long before = oldPod.version("restored");
        newPod.lines("restored/update", Rows.allClicked(-300, -100)).ok();
        assertThat(oldPod.undo("restored", before, before + 100)).isEqualTo(100);

        newPod.send("PATCH", "restored", Rows.json("{'clickWindow':'1m','features':{'fields':{'price':'ignore'}}}"))
                .ok();
        for (String challenger : List.of("promoted", "removed", "kept")) {
            newPod.put("restored/challengers/" + challenger, "{'learner':{'type':'ftrl'}}")
                    .ok();
        }
        newPod.lines("restored/update", Rows.examples(-400, -300)).ok();
        newPod.send("DELETE", "restored/challengers/removed", "").ok();
        newPod.post("restored/challengers/promoted/promote", "").refused(409, "format level 3");
        oldPod.post("restored/challengers/promoted/promote", "").ok();
        newPod.post("restored/feeds/accept", "").ok();
        newPod.post("restored/freeze", "").ok();
    }

    private Http anyPod() {
        List<Integer> pods = serving;
        return replica(pods.get(ThreadLocalRandom.current().nextInt(pods.size())));
    }

    private void add(int pod, Map<String, String> release) throws IOException {
        cluster.run(
                release,
                "start",
                Integer.toString(pod),
                "--regretless.drain=2s",
                "--regretless.connections.k.bootstrap-servers=" + BROKER);
        serving = Stream.concat(serving.stream(), Stream.of(pod)).toList();
    }

    private void replace(int leaving, int coming, Map<String, String> release) throws IOException {
        add(coming, release);
        produce();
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

    /** What pods of two releases must agree on. */
    private static Object counts(Http pod, String model) {
        JsonNode view = pod.get(model).ok();
        return List.of(
                view.path("version"),
                view.path("frozen"),
                view.path("examples").asLong() + view.at("/join/pending").asLong(),
                view.path("sources").findValues("offset"),
                view.path("challengers").findValues("name"));
    }

    private static Object checksums(Http pod, String model) {
        return pod.get(model + "/checksum").ok();
    }

    private void assertPodsHaveEveryEvent(BiFunction<Http, String, Object> agreedOn) throws IOException {
        produce();
        traffic.awaitMore();
        traffic.withoutWrites(() -> {
            await().atMost(PATIENCE).untilAsserted(() -> {
                for (String model : models) {
                    assertThat(serving.stream()
                                    .map(pod -> agreedOn.apply(replica(pod), model))
                                    .distinct())
                            .as("%s on the pods %s", model, serving)
                            .hasSize(1);
                }
                assertThat(anyPod().get("examples").ok().path("examples").asLong())
                        .isEqualTo(traffic.examples() - undone);
                assertThat(anyPod().version("ads")).isEqualTo(traffic.adEvents());
                assertThat(anyPod().version("topic")).isEqualTo(messages);
            });
            serving.forEach(this::assertTheFollowerHasOneState);
        });
    }

    /** Whichever pod it has its copy from, an update must leave it equal to a new copy from this pod, or be refused. */
    private void assertTheFollowerHasOneState(int pod) {
        assertThatCode(() -> {
                    if (replica(pod).get("/v1/format").ok().path("supported").asInt() < FormatLevel.NEWEST.number()) {
                        assertThatThrownBy(() -> update(follower, pod)).hasMessageContaining("revision 2");
                        return;
                    }
                    var fresh = new ModelCopy(FOLLOWED);
                    update(fresh, pod);
                    update(follower, pod);
                    assertThat(Following.contents(follower)).isEqualTo(Following.contents(fresh));
                })
                .as("following pod %d", pod)
                .doesNotThrowAnyException();
    }

    private static void update(ModelCopy copy, int pod) throws IOException {
        String since = copy.cursor() == null ? "" : "?since=" + copy.cursor().text();
        Following.take(copy, replica(pod).get(FOLLOWED + "/weights" + since).bytes());
    }
}
