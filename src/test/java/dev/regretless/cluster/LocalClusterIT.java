package dev.regretless.cluster;

import dev.regretless.store.LogContract;
import dev.regretless.store.Logs;
import dev.regretless.store.SnapshotStore;
import dev.regretless.store.SnapshotStoreContract;
import dev.regretless.store.s3.S3Settings;
import dev.regretless.store.s3.S3Store;
import dev.regretless.support.Http;
import java.net.URI;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The scenario and the stores' contracts, on the real processes of {@code scripts/cluster}. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
class LocalClusterIT extends ClusterScenario {
    private LocalCluster cluster;

    @BeforeAll
    void up() throws Exception {
        cluster = new LocalCluster();
        cluster.run("up");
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
