package dev.regretless.server;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.engine.EngineSettings;
import dev.regretless.log.Topic;
import dev.regretless.log.kafka.KafkaConnection;
import dev.regretless.log.replica.Retention;
import dev.regretless.server.filter.Keys;
import dev.regretless.server.http.Limits;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code regretless}. docs/api.md describes each, and an unknown one stops the start.
 *
 * @param follow the service to follow, if this process is not to learn
 * @param memoryBudget what the models' memory caps may add up to; a share of the heap if it is not set
 * @param drain how long the service goes on answering after it has turned unready
 */
@ConfigurationProperties(prefix = "regretless", ignoreUnknownFields = false)
record ServiceProperties(
        @DefaultValue("data") String dataDir,
        @Nullable URI follow,
        @Nullable DataSize memoryBudget,
        @DefaultValue("10s") Duration writeTimeout,
        @DefaultValue("0s") Duration drain,
        @Nullable Duration recoveryWait,
        @DefaultValue("0.05") double regretCpuShare,
        @DefaultValue Auth auth,
        @DefaultValue Limits limits,
        @DefaultValue Snapshots snapshots,
        @DefaultValue Kafka kafka,
        @DefaultValue S3 s3,
        @DefaultValue Map<String, Connection> connections) {
    /** The rest of the heap is for requests, a second copy of a model during an undo, and the garbage collector. */
    private static final double BUDGET_SHARE_OF_HEAP = 0.7;

    private static final Duration RECOVERY_WAIT = Duration.ofSeconds(20);

    /** It is longer, because the other pods serve meanwhile. */
    private static final Duration CLUSTER_RECOVERY_WAIT = Duration.ofMinutes(2);

    ServiceProperties {
        if (!(regretCpuShare >= 0 && regretCpuShare <= 1)) {
            throw new IllegalArgumentException("regretless.regret-cpu-share must be from 0 to 1");
        }
        connections.forEach((name, connection) -> {
            if (connection.bootstrapServers().isBlank()) {
                throw new IllegalArgumentException("regretless.connections." + name + ".bootstrap-servers is not set");
            }
        });
    }

    record Auth(
            @DefaultValue("true") boolean required,
            @DefaultValue Keys keys) {}

    record Snapshots(
            @DefaultValue("10m") Duration interval,
            @DefaultValue("256MB") DataSize afterLog,
            @DefaultValue("8") int keep,
            @DefaultValue("2h") Duration history,
            @DefaultValue("4GB") DataSize historySize) {}

    record Kafka(
            @DefaultValue("") String bootstrapServers,
            @DefaultValue("regretless") String topicPrefix,
            @DefaultValue("3") int replicas,
            @DefaultValue("2") int minInSyncReplicas,
            @DefaultValue("4s") Duration timeout,
            @DefaultValue("15s") Duration cutOffAfter,
            @DefaultValue Map<String, String> topic,
            @DefaultValue Map<String, String> properties) {}

    record Connection(
            @DefaultValue("") String bootstrapServers,
            @DefaultValue Map<String, String> properties) {}

    record S3(
            @DefaultValue("") String bucket,
            @DefaultValue("regretless") String prefix,
            @DefaultValue("us-east-1") String region,
            @Nullable URI endpoint,
            @Nullable String accessKey,
            @Nullable String secretKey) {}

    boolean isCluster() {
        return !kafka.bootstrapServers().isEmpty();
    }

    /** The Kafka clusters that sources may name. */
    Map<String, Topic.Connection> topics() {
        var all = new HashMap<String, Topic.Connection>();
        connections.forEach((name, connection) -> {
            var client = new HashMap<>(connection.properties());
            client.put("bootstrap.servers", connection.bootstrapServers());
            all.put(name, new KafkaConnection(client, isCluster()));
        });
        return all;
    }

    EngineSettings engine() {
        boolean cluster = isCluster();
        return new EngineSettings(
                Clock.systemUTC(),
                limits.models(),
                memoryBudget == null
                        ? (long) (BUDGET_SHARE_OF_HEAP
                                * (double) Runtime.getRuntime().maxMemory())
                        : memoryBudget.toBytes(),
                limits.pendingImpressions(),
                writeTimeout,
                snapshots.interval,
                snapshots.afterLog.toBytes(),
                new Retention(snapshots.keep, snapshots.history, snapshots.historySize.toBytes()),
                regretCpuShare,
                !cluster,
                requireNonNullElse(recoveryWait, cluster ? CLUSTER_RECOVERY_WAIT : RECOVERY_WAIT),
                cluster ? kafka.cutOffAfter : null);
    }
}
