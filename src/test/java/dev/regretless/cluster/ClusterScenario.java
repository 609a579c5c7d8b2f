package dev.regretless.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.RegretlessClient;
import dev.regretless.follow.ModelCopy;
import dev.regretless.format.row.Format;
import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.log.file.FileLogs;
import dev.regretless.log.kafka.KafkaLogs;
import dev.regretless.log.kafka.KafkaSettings;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.Model;
import dev.regretless.server.Server;
import dev.regretless.support.Feeder;
import dev.regretless.support.Following;
import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Three replicas over Kafka and S3, with parts killed under load. Subclasses say how the parts run. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ClusterScenario {
    private static final String SETTINGS = "{'priorRate':0.1,'memory':'8MiB','clickWindow':'2s'}";
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int QUARTER_IMPRESSIONS = 500;
    private static final int QUARTERS_A_WINDOW = 4;

    /** Starts {@code kafka}, {@code s3} or a replica by its number. It waits for a replica to be ready. */
    abstract void start(String name, String... arguments) throws Exception;

    /** SIGKILL. */
    abstract void kill(String name) throws Exception;

    abstract Http replica(int number);

    abstract String bootstrapServers();

    Logs kafka(String prefix) {
        return new KafkaLogs(new KafkaSettings(
                Map.of("bootstrap.servers", bootstrapServers()),
                prefix,
                1,
                1,
                Map.of(),
                48 << 20,
                Duration.ofSeconds(15)));
    }

    private static Log log(Logs kafka, String model) throws IOException {
        return kafka.open(kafka.list().stream()
                .filter(stream -> stream.startsWith(model + "."))
                .findAny()
                .orElseThrow());
    }

    private String agreedChecksum(String model, int replicas) {
        return await().atMost(PATIENCE)
                .until(
                        () -> IntStream.rangeClosed(1, replicas)
                                .mapToObj(
                                        n -> replica(n).get(model + "/checksum").text())
                                .distinct()
                                .toList(),
                        answers -> answers.size() == 1 && answers.get(0).contains("stateChecksum"))
                .get(0);
    }

    @Test
    @Order(-1)
    void podsThatCreateOneModelAtOnceAgree() throws Exception {
        var statuses = new ConcurrentLinkedQueue<Integer>();
        Parallel.run(
                3,
                3,
                i -> statuses.add(
                        replica(i + 1).put("race", "{'memory':'%dMiB'}", i + 1).status()));
        assertThat(statuses).containsExactlyInAnyOrder(201, 409, 409);
        agreedChecksum("race", 3);
        replica(2).send("DELETE", "race", "").ok();
        try (Logs kafka = kafka("regretless")) {
            await().atMost(PATIENCE)
                    .until(() -> kafka.list().equals(Set.of("catalog"))
                            && replica(3).get("race").status() == 404);
        }
    }

    @Test
    @Order(2)
    void throughKillsEveryReplicaAndAStandaloneRunEndWithOneState(@TempDir Path data) throws Exception {
        replica(1).put("m", SETTINGS).ok();
        RegretlessClient client = RegretlessClient.builder(replica(2).address()).build();
        var followed = client.follow("m");
        var feeder =
                new Feeder(4, "m", () -> replica(1 + ThreadLocalRandom.current().nextInt(3)));
        feeder.awaitMore(100);
        replica(2).post("m/snapshots", "").ok();
        kill("2");
        feeder.awaitMore(50);
        start("2");
        replica(3).lines("m/clicks", Rows.clicks(-500, 0)).ok();
        replica(3).lines("m/impressions", Rows.impressions(-500, 0)).ok();
        kill("kafka");
        assertServing();
        replica(1).lines("m/update", Feeder.rows(0)).refused(503, "may have been committed");
        assertServing();
        start("kafka");
        feeder.awaitMore(100);
        kill("s3");
        replica(1).post("m/snapshots", "").refused(503, "S3");
        feeder.awaitMore(20);
        assertServing();
        start("s3");
        replica(1).post("m/snapshots", "").ok();
        feeder.awaitMore(20);
        int sent = feeder.finish();
        await().atMost(PATIENCE)
                .until(() -> replica(1).get("m").ok().path("examples").asInt() == sent + 500);
        start("4");
        assertThat(replica(4).get("m").ok().path("examples").asInt()).isEqualTo(sent + 500);
        assertThat(agreedChecksum("m", 4)).contains(standaloneChecksum(data));

        try (client) {
            double expected = replica(4)
                    .post("m/predict", "{'features':{'site':'s1'}}")
                    .ok()
                    .path("probability")
                    .asDouble();
            await().atMost(PATIENCE)
                    .until(() -> followed.status().local()
                            && followed.predict(Map.of("site", "s1")).probability() == expected);
        }
        followByTurns();
    }

    /** Once every replica has been asked, a follower can go from one to the next with deltas alone. */
    private void followByTurns() throws IOException {
        var copy = new ModelCopy("m");
        for (int n = 1; n <= 4; n++) {
            Following.take(copy, replica(n).get("m/weights").bytes());
        }
        for (int n = 1; n <= 4; n++) {
            replica(n)
                    .lines("m/update", Rows.examples(-100_000 * n - 50, -100_000 * n))
                    .ok();
            while (copy.status().version() < replica(n).version("m")) {
                Following.take(
                        copy,
                        replica(n)
                                .get("m/weights?since=" + copy.cursor().text())
                                .bytes());
            }
            String row = "{'features':{'site':'s1','ad':'a1'}}";
            assertThat(Following.predict(copy, row))
                    .isEqualTo(replica(n).post("m/predict", row).text());
        }
        assertThat(copy.status().copies()).isEqualTo(4);
    }

    private void assertServing() {
        for (int n = 1; n <= 3; n++) {
            replica(n).post("m/predict", "{'features':{'site':'s1'}}").ok();
            replica(n).get("/actuator/health/readiness").ok();
        }
    }

    /** Copies the topic's records into the file log of a new standalone model. */
    private String standaloneChecksum(Path data) throws IOException {
        try (Server empty = Services.start(data)) {
            new Http(empty.address()).put("m", SETTINGS).ok();
        }
        try (Logs kafka = kafka("regretless");
                Log from = log(kafka, "m");
                Log.Reader records = from.read(0);
                Log to = log(new FileLogs(data.resolve("logs"), FileLogs.SEGMENT_BYTES), "m")) {
            for (long end = from.end(); to.end() < end; ) {
                records.next(Duration.ofSeconds(1))
                        .forEach(record -> to.append(record.bytes().array()).join());
            }
        }
        try (Server standalone = Services.start(data)) {
            return new Http(standalone.address()).stateChecksum("m");
        }
    }

    /** The pods that are left go on handing rows over while others, and the broker, are killed. */
    @Test
    @Order(1)
    void throughKillsEachClickReachesTheChildOnce() throws Exception {
        replica(1)
                .put("shown", "{'memory':'1MiB','clickWindow':'200ms','learner':{'type':'ftrl'}}")
                .ok();
        replica(2)
                .put("sold", "{'parent':'shown','memory':'1MiB','clickWindow':'200ms'}")
                .ok();
        int rows = 0;
        for (String victim : List.of("2", "kafka", "3")) {
            for (int batch = 0; batch < 10; batch++, rows += 300) {
                List<String> ids = IntStream.range(rows, rows + 300)
                        .mapToObj(row -> Rows.json("{'id':%d,'time':1700000000", row))
                        .toList();
                sendUntilTaken("shown/clicks", ids.stream().map(id -> id + "}").toList());
                sendUntilTaken(
                        "shown/impressions",
                        ids.stream().map(id -> id + ",\"features\":{\"a\":1}}").toList());
            }
            kill(victim);
            start(victim);
        }
        int clicked = rows;
        await().atMost(PATIENCE)
                .until(() -> replica(3).get("sold").ok().path("examples").asInt() == clicked);
        assertThat(replica(3).version("sold")).isEqualTo(clicked);
        assertThat(replica(3).get("sold").ok().at("/join/repeats").asInt()).isZero();
        agreedChecksum("sold", 3);
        replica(3).send("DELETE", "shown", "").refused(409, "sold");
        List.of("sold", "shown")
                .forEach(model -> replica(3).send("DELETE", model, "").ok());
    }

    private void sendUntilTaken(String route, List<String> rows) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> replica(1).lines(route, rows).status() == 200);
    }

    @Test
    @Order(3)
    void anUndoReachesEveryReplicaAndAModelMovesToStandaloneAndBack(@TempDir Path data) throws IOException {
        replica(1).put("u", SETTINGS).ok();
        replica(2).lines("u/update", Rows.examples(0, 1000)).ok();
        replica(3).lines("u/update", Rows.allClicked(5000, 5200)).ok();
        replica(1).lines("u/update", Rows.examples(1000, 2000)).ok();
        replica(2).post("u/undo", "{'afterVersion':1000,'throughVersion':1200}").ok();
        var twin = new Model(Rows.settings(SETTINGS));
        Rows.train(twin, Format.JSONL, String.join("\n", Rows.examples(0, 2000)));
        assertThat(agreedChecksum("u", 4)).contains(twin.checksum());
        try (Server server = Services.start(data)) {
            replica(3).copy("u", new Http(server.address()), "moved");
            new Http(server.address()).copy("moved", replica(1), "back");
        }
        assertThat(agreedChecksum("back", 4)).isEqualTo(agreedChecksum("u", 4));
    }

    @Test
    @Order(4)
    void recordsGoOnlyUnderASnapshotAndAPodThatFindsAGapSaysSo() throws Exception {
        start("5", "--regretless.snapshots.history=0s");
        for (int round = 1; round <= 2; round++) {
            replica(5)
                    .lines("m/update", Rows.examples(-1000 * round - 10, -1000 * round))
                    .ok();
            replica(5).post("m/snapshots", "").ok();
        }
        replica(1).put("gap", SETTINGS).ok();
        replica(1).lines("gap/update", Rows.examples(0, 10)).ok();
        try (Logs kafka = kafka("regretless")) {
            assertThat(replica(4).get("m/snapshots").ok().at("/0/id").asString())
                    .startsWith(log(kafka, "m").start() + "-");
            log(kafka, "gap").dropBefore(1);
        }
        kill("3");
        start("3");
        agreedChecksum("m", 5);
        agreedChecksum("u", 4);
        replica(3).post("gap/predict", "{'features':{}}").refused(503, "there is a gap");
        replica(1).post("gap/snapshots", "").ok();
        agreedChecksum("gap", 3);
    }

    /** The window is an hour of event time, so what is pending depends on what was sent and not on how fast. */
    @Test
    @Order(5)
    void heldImpressionsOutliveAKillAndPruningAndAreLearnedFromTheTopicOnceAccepted() throws Exception {
        replica(1)
                .put("feeds", "{'learner':{'type':'ftrl'},'memory':'1MiB','clickWindow':'1h'}")
                .ok();
        for (int pod = 2; pod <= 3; pod++) {
            Http other = replica(pod);
            await().atMost(PATIENCE).until(() -> other.get("feeds").status() == 200);
        }
        Instant start = Instant.now().minus(Duration.ofDays(1));
        int healthy = 12;
        int all = 20;
        IntStream.range(0, healthy).forEach(quarter -> sendQuarter(start, quarter, 5));
        awaitLearned("feeds", healthy - QUARTERS_A_WINDOW);
        for (int quarter = healthy; quarter < all; quarter++) {
            sendQuarter(start, quarter, 50);
            replica(5).snapshot("feeds");
        }
        await().atMost(PATIENCE)
                .until(() -> replica(1).get("feeds").ok().path("status").asString(), "clicks-short"::equals);
        try (Logs kafka = kafka("regretless")) {
            String oldest = replica(5).get("feeds/snapshots").ok().at("/0/id").asString();
            assertThat(log(kafka, "feeds").start())
                    .as("the topic's start, which only pending rows keep before the oldest snapshot")
                    .isStrictlyBetween(
                            0L, SnapshotId.parse(oldest).orElseThrow().position());
        }

        kill("2");
        start("2");
        agreedChecksum("feeds", 5);
        JsonNode held = replica(2).get("feeds").ok();
        assertThat(held.path("status").asString()).isEqualTo("clicks-short");
        assertThat(held.path("examples").asInt()).isLessThanOrEqualTo(healthy * QUARTER_IMPRESSIONS);
        replica(2).copy("feeds", replica(3), "copy");

        for (String model : List.of("feeds", "copy")) {
            replica(4).post(model + "/feeds/accept", "").ok();
            awaitLearned(model, all - QUARTERS_A_WINDOW);
            agreedChecksum(model, 5);
            JsonNode accepted = replica(2).get(model).ok();
            assertThat(accepted.path("status").asString()).isEqualTo("learning");
            assertThat(accepted.path("clicks").asInt())
                    .isEqualTo(healthy * QUARTER_IMPRESSIONS / 5
                            + (all - QUARTERS_A_WINDOW - healthy) * QUARTER_IMPRESSIONS / 50);
        }
        assertThat(replica(1).checksum("copy")).isEqualTo(replica(2).checksum("feeds"));
    }

    /** Sends the impressions of a quarter of an hour to one pod, and their clicks to another. */
    private void sendQuarter(Instant start, int quarter, int oneClickIn) {
        Instant time = start.plus(Duration.ofMinutes(15L * quarter));
        var impressions = new ArrayList<String>();
        var clicks = new ArrayList<String>();
        for (int id = quarter * QUARTER_IMPRESSIONS; id < (quarter + 1) * QUARTER_IMPRESSIONS; id++) {
            impressions.add(Rows.json("{'id':%d,'time':'%s','features':{'site':'s%d'}}", id, time, id % 7));
            if (id % oneClickIn == 0) {
                clicks.add(Rows.json("{'id':%d,'time':'%s'}", id, time.plusSeconds(1)));
            }
        }
        replica(1 + quarter % 3).lines("feeds/impressions", impressions).ok();
        replica(1 + (quarter + 1) % 3).lines("feeds/clicks", clicks).ok();
    }

    private void awaitLearned(String model, int quarters) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                replica(1).get(model).ok().path("examples").asInt())
                        .isEqualTo(quarters * QUARTER_IMPRESSIONS));
    }
}
