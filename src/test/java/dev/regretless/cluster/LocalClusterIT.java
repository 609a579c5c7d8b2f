package dev.regretless.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.store.LogContract;
import dev.regretless.store.Logs;
import dev.regretless.store.SnapshotStore;
import dev.regretless.store.SnapshotStoreContract;
import dev.regretless.store.s3.S3Settings;
import dev.regretless.store.s3.S3Store;
import dev.regretless.support.Http;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The scenario and the stores' contracts, on the real processes of {@code scripts/cluster}. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
class LocalClusterIT extends ClusterScenario {
    private final Path directory = Path.of("target", "cluster-" + System.currentTimeMillis());

    private void script(Stream<String> arguments) throws Exception {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of("scripts/cluster", directory.toString()), arguments)
                                .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @BeforeAll
    void up() throws Exception {
        script(Stream.of("up"));
    }

    @AfterAll
    void down() throws Exception {
        script(Stream.of("down"));
    }

    @Override
    void start(String name, String... arguments) throws Exception {
        script(Stream.concat(Stream.of("start", name), Stream.of(arguments)));
    }

    @Override
    void kill(String name) throws Exception {
        script(Stream.of("kill", name));
    }

    @Override
    Http replica(int number) {
        return new Http(URI.create("http://127.0.0.1:1908" + number));
    }

    @Override
    String bootstrapServers() {
        return "127.0.0.1:19092";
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
