package dev.regretless.cluster;

import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import dev.regretless.support.Http;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.junit.jupiter.Testcontainers;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The scenario on the image that the Dockerfile builds. It is skipped where there is no Docker engine. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
@Testcontainers(disabledWithoutDocker = true)
class ContainersIT extends ClusterScenario {
    private static final String S3_KEY = "local";

    private final Map<String, GenericContainer<?>> containers = new HashMap<>();
    private final Map<String, Integer> ports = new ConcurrentHashMap<>();
    private Network network;
    private ImageFromDockerfile image;

    @BeforeAll
    void up() throws Exception {
        network = Network.newNetwork();
        image = new ImageFromDockerfile().withDockerfile(Path.of("Dockerfile").toAbsolutePath());
        for (String name : List.of("kafka", "s3", "1", "2", "3")) {
            start(name);
        }
    }

    @AfterAll
    void down() {
        containers.values().forEach(GenericContainer::stop);
        network.close();
    }

    @Override
    void start(String name, String... arguments) throws Exception {
        GenericContainer<?> known = containers.get(name);
        if (known == null) {
            try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                ports.put(name, free.getLocalPort());
            }
            containers.put(
                    name, name.equals("kafka") ? broker() : name.equals("s3") ? store() : service(name, arguments));
            containers
                    .get(name)
                    .withNetwork(network)
                    .withStartupTimeout(Duration.ofMinutes(3))
                    .start();
        } else {
            known.getDockerClient().startContainerCmd(known.getContainerId()).exec();
        }
        var patiently = await().atMost(Duration.ofMinutes(3)).ignoreExceptions();
        if (name.equals("s3")) {
            patiently.untilAsserted(() -> writeToBucket(ports.get(name)));
        } else if (!name.equals("kafka")) {
            patiently.until(() -> replica(Integer.parseInt(name))
                            .get("/actuator/health/readiness")
                            .status()
                    == 200);
        }
    }

    /** Creates the bucket if it is missing. SeaweedFS answers some seconds before it can store an object. */
    private static void writeToBucket(int port) {
        try (S3Client s3 = S3Client.builder()
                .endpointOverride(URI.create("http://127.0.0.1:" + port))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(() -> AwsBasicCredentials.create(S3_KEY, S3_KEY))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .build()) {
            if (s3.listBuckets().buckets().isEmpty()) {
                s3.createBucket(create -> create.bucket("snapshots"));
            }
            s3.putObject(put -> put.bucket("snapshots").key("probe"), RequestBody.fromString("1"));
        }
    }

    /** A port that Docker chose would change when the container is started again. */
    private GenericContainer<?> publish(GenericContainer<?> container, String name, int port) {
        var binding = new PortBinding(Ports.Binding.bindIpAndPort("127.0.0.1", ports.get(name)), ExposedPort.tcp(port));
        return container
                .withExposedPorts(port)
                .withCreateContainerCmdModifier(create -> create.getHostConfig().withPortBindings(binding));
    }

    private GenericContainer<?> broker() {
        return publish(new GenericContainer<>("apache/kafka:4.1.0"), "kafka", 9094)
                .withNetworkAliases("kafka")
                .withEnv(Map.of(
                        "KAFKA_NODE_ID", "1",
                        "KAFKA_PROCESS_ROLES", "broker,controller",
                        "KAFKA_CONTROLLER_QUORUM_VOTERS", "1@localhost:9093",
                        "KAFKA_CONTROLLER_LISTENER_NAMES", "CONTROLLER",
                        "KAFKA_LISTENERS", "PLAINTEXT://:9092,CONTROLLER://:9093,HOST://:9094",
                        "KAFKA_ADVERTISED_LISTENERS", "PLAINTEXT://kafka:9092,HOST://" + bootstrapServers(),
                        "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP",
                                "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,HOST:PLAINTEXT"))
                .waitingFor(Wait.forLogMessage(".*Kafka Server started.*", 1));
    }

    private GenericContainer<?> store() {
        return publish(new GenericContainer<>("chrislusf/seaweedfs:4.18"), "s3", 8333)
                .withNetworkAliases("s3")
                // SeaweedFS makes an admin identity of these. With no identity it refuses every request.
                .withEnv(Map.of("AWS_ACCESS_KEY_ID", S3_KEY, "AWS_SECRET_ACCESS_KEY", S3_KEY))
                .withCommand(
                        "server",
                        "-s3",
                        "-master.telemetry=false",
                        "-master.volumePreallocate=false",
                        "-master.volumeSizeLimitMB=256");
    }

    private GenericContainer<?> service(String name, String... arguments) {
        return publish(new GenericContainer<>(image), name, 8080)
                .withCommand(
                        Stream.concat(Stream.of("serve"), Stream.of(arguments)).toArray(String[]::new))
                .withEnv(Map.of(
                        "REGRETLESS_AUTH_REQUIRED", "false",
                        "REGRETLESS_KAFKA_BOOTSTRAPSERVERS", "kafka:9092",
                        "REGRETLESS_KAFKA_REPLICAS", "1",
                        "REGRETLESS_S3_ENDPOINT", "http://s3:8333",
                        "REGRETLESS_S3_BUCKET", "snapshots",
                        "REGRETLESS_S3_ACCESSKEY", S3_KEY,
                        "REGRETLESS_S3_SECRETKEY", S3_KEY));
    }

    @Override
    void kill(String name) {
        containers
                .get(name)
                .getDockerClient()
                .killContainerCmd(containers.get(name).getContainerId())
                .exec();
    }

    @Override
    Http replica(int number) {
        return new Http(URI.create("http://127.0.0.1:" + ports.get(Integer.toString(number))));
    }

    @Override
    String bootstrapServers() {
        return "127.0.0.1:" + ports.get("kafka");
    }
}
