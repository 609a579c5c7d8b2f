package dev.regretless.server;

import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.log.file.DataDirectory;
import dev.regretless.log.kafka.KafkaLogs;
import dev.regretless.log.kafka.KafkaSettings;
import dev.regretless.log.s3.S3Settings;
import dev.regretless.log.s3.S3Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HashMap;

/**
 * Where the logs and snapshots are kept: a data directory, or Kafka and S3.
 *
 * @param lock keeps other processes out of a data directory until it is closed
 */
record Storage(Logs logs, SnapshotStore snapshots, Closeable lock) implements Closeable {
    private static final long PART_BYTES = 16 << 20;

    /** Room in a Kafka record for the event's header, beside its rows. */
    private static final int HEADER_BYTES = 1024;

    static Storage open(ServiceProperties properties) {
        boolean cluster = properties.isCluster();
        if (cluster == properties.s3().bucket().isEmpty()) {
            throw new StartRefused(
                    "Cluster mode needs both Kafka and S3, and only one of them is set.",
                    "Set both regretless.kafka.bootstrap-servers and regretless.s3.bucket, or neither.");
        }
        return cluster ? cluster(properties) : standalone(Path.of(properties.dataDir()));
    }

    static Storage standalone(Path path) {
        try {
            DataDirectory directory = DataDirectory.open(path);
            return new Storage(directory.logs(), directory.snapshots(), directory);
        } catch (IOException e) {
            throw new StartRefused(
                    "Cannot open the data directory: " + (e instanceof FileSystemException ? e : e.getMessage()),
                    "Name a directory that this process alone may write to, with --data-dir.");
        }
    }

    private static Storage cluster(ServiceProperties properties) {
        ServiceProperties.Kafka kafka = properties.kafka();
        ServiceProperties.S3 s3 = properties.s3();
        var client = new HashMap<>(kafka.properties());
        client.put("bootstrap.servers", kafka.bootstrapServers());
        int recordBytes = Math.toIntExact(properties.limits().record().toBytes() + HEADER_BYTES);
        return new Storage(
                new KafkaLogs(new KafkaSettings(
                        client,
                        kafka.topicPrefix(),
                        kafka.replicas(),
                        Math.min(kafka.replicas(), kafka.minInSyncReplicas()),
                        kafka.topic(),
                        recordBytes,
                        kafka.timeout())),
                new S3Store(
                        new S3Settings(
                                s3.bucket(),
                                s3.prefix(),
                                s3.region(),
                                s3.endpoint(),
                                s3.accessKey(),
                                s3.secretKey(),
                                PART_BYTES),
                        Path.of(System.getProperty("java.io.tmpdir"))),
                () -> {});
    }

    @Override
    public void close() throws IOException {
        try (lock;
                snapshots) {
            logs.close();
        }
    }
}
