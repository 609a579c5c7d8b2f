package dev.regretless.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.log.LogContract;
import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.log.SnapshotStoreContract;
import dev.regretless.log.s3.S3Settings;
import dev.regretless.log.s3.S3Store;
import dev.regretless.support.Connection;
import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.Rows;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The scenario and the stores' contracts, on the real processes of {@code scripts/cluster}. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
class LocalClusterIT extends ClusterScenario {
    private static final String DRAIN = "--regretless.drain=3s";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private LocalCluster cluster;

    @BeforeAll
    void up() throws Exception {
        cluster = new LocalCluster();
        cluster.run("up", DRAIN);
    }

    @AfterAll
    void down() throws Exception {
        cluster.close();
    }

    @Override
    void start(String name, String... arguments) throws Exception {
        cluster.run(
                Stream.concat(Stream.of("start", name), Stream.of(arguments)).toArray(String[]::new));
    }

    @Override
    void kill(String name) throws Exception {
        cluster.run("kill", name);
    }

    @Override
    Http replica(int number) {
        return LocalCluster.replica(number);
    }

    @Override
    String bootstrapServers() {
        return "127.0.0.1:19092";
    }

    /** The clients keep their connections, and try nothing again. The proxy does not either. */
    @Test
    @Order(0)
    void aRollingRestartBehindAProxyFailsNoRequest() throws Exception {
        replica(1).put("rolling", "{'memory':'1MiB'}").ok();
        cluster.run("start", "proxy");
        var restarts = CompletableFuture.runAsync(() -> IntStream.rangeClosed(1, 3)
                .mapToObj(Integer::toString)
                .forEach(pod -> assertThatNoException().isThrownBy(() -> {
                    cluster.run("stop", pod);
                    start(pod, DRAIN);
                })));
        var written = new AtomicInteger();
        Parallel.run(8, 8, client -> {
            while (!restarts.isDone()) {
                try (var connection = new Connection(URI.create("http://127.0.0.1:19080"))) {
                    for (boolean closes = false; !closes && !restarts.isDone(); Thread.sleep(50)) {
                        Connection.Answer answer = client == 0
                                ? connection.post(
                                        "rolling/update",
                                        Rows.examples(written.get(), written.incrementAndGet())
                                                .get(0))
                                : connection.post("rolling/predict", "{\"features\":{}}");
                        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
                        closes = answer.closes();
                    }
                }
            }
        });
        restarts.join();
        assertThat(written.get()).isGreaterThan(10);
        await().atMost(PATIENCE).until(() -> replica(3).version("rolling") == written.get());
        cluster.run("kill", "proxy");
        replica(1).send("DELETE", "rolling", "").ok();
    }

    /**
     * The pod also logs in through a module from a jar of its own, and makes topics as a managed service would want
     * them.
     */
    @Test
    @Order(6)
    void aPodThatIsCutOffSaysSoAndOneWhoseTopicIsReplacedFailsByName(@TempDir Path plugins) throws Exception {
        for (String idle : List.of("3", "4", "5")) {
            kill(idle);
        }
        cluster.run("start", "relay");
        cluster.run(
                Map.of(
                        "BOOTSTRAP",
                        "127.0.0.1:19095",
                        "LOADER_PATH",
                        AddedLogin.jarIn(plugins).toString(),
                        "LOGIN",
                        AddedLogin.class.getName() + " required"),
                "start",
                "6",
                "--regretless.kafka.cut-off-after=8s",
                "--regretless.kafka.topic.max.message.bytes=100000",
                "--regretless.kafka.topic.segment.bytes=",
                "--regretless.kafka.properties.request.timeout.ms=5000");
        Http pod = replica(6);
        pod.put("small", "{'memory':'1MiB'}").ok();
        pod.lines("small/update", Rows.examples(0, 5000)).refused(413, "max.message.bytes");
        assertThat(pod.lines("small/update", Rows.examples(0, 100))
                        .ok()
                        .path("version")
                        .asInt())
                .isEqualTo(100);

        kill("relay");
        await().atMost(PATIENCE)
                .until(() -> pod.get("/actuator/health/readiness").status() == 503);
        assertThat(pod.metric("cut_off")).isEqualTo(1);
        assertThat(pod.metric("staleness_seconds{model='small'}")).isGreaterThan(8);
        assertThat(pod.post("small/predict", "{'features':{}}").headers().firstValue("Connection"))
                .contains("close");
        cluster.run("start", "relay");
        await().atMost(PATIENCE)
                .until(() -> pod.get("/actuator/health/readiness").status() == 200);

        kill("2");
        try (Logs kafka = kafka("regretless")) {
            String stream = kafka.list().stream()
                    .filter(name -> name.startsWith("small."))
                    .findAny()
                    .orElseThrow();
            kafka.delete(stream);
            await().atMost(PATIENCE).until(() -> {
                kafka.create(stream);
                return kafka.list().contains(stream);
            });
        }
        start("2");
        for (Http any : List.of(replica(1), replica(2), pod)) {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> any.post("small/predict", "{'features':{}}")
                            .refused(503, "topic of small.", "deleted and made again"));
        }
    }

    @Test
    @Order(7)
    void largeRecordsLeaveNoLargeBuffersOutsideTheHeap() {
        replica(1).put("large", "{'learner':{'type':'ftrl'},'memory':'1MiB'}").ok();
        String row = "1 |f " + IntStream.range(0, 100).mapToObj(i -> "w" + i).collect(Collectors.joining(" ")) + "\n";
        replica(1)
                .send("POST", "large/update", "text/x-vw", row.repeat(30_000).getBytes(UTF_8))
                .ok();
        assertThat(replica(1)
                        .get("/actuator/prometheus")
                        .text()
                        .lines()
                        .filter(line -> line.startsWith("jvm_buffer_memory_used_bytes{id=\"direct\""))
                        .map(line -> Double.valueOf(line.split(" ")[1])))
                .singleElement()
                .satisfies(bytes -> assertThat(bytes).isLessThan(16e6));
    }

    @Test
    @Order(8)
    void aTopicSettingThatTheBrokersRefuseStopsTheStartByName() {
        assertThatThrownBy(() -> start(
                        "7",
                        "--regretless.kafka.topic-prefix=refused",
                        "--regretless.s3.prefix=refused",
                        "--regretless.kafka.topic.segment.bytes=1"))
                .hasMessageContainingAll("segment.bytes", "regretless.kafka.topic.NAME");
    }

    @Nested
    class KafkaAsTheLog extends LogContract {
        @Override
        protected Logs connect() {
            return kafka("contract");
        }
    }

    @Nested
    class S3AsTheStore extends SnapshotStoreContract {
        @Override
        protected SnapshotStore connect() {
            return new S3Store(
                    new S3Settings(
                            "snapshots",
                            UUID.randomUUID().toString(),
                            "us-east-1",
                            URI.create("http://127.0.0.1:19333"),
                            "local",
                            "local",
                            5 << 20),
                    directory);
        }
    }
}
