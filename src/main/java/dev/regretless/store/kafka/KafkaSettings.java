package dev.regretless.store.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * How to use a Kafka cluster.
 *
 * @param client Kafka's own client properties, such as {@code bootstrap.servers} and those for TLS and SASL
 * @param topicPrefix begins every topic's name, so that deployments can share a cluster
 * @param timeout how long any call may take before it is given up
 */
public record KafkaSettings(
        Map<String, String> client,
        String topicPrefix,
        int replicas,
        int minInSyncReplicas,
        int maxRecordBytes,
        Duration timeout) {
    /** Room for the framing of a record and of the batch that contains it. */
    private static final int OVERHEAD_BYTES = 1 << 20;

    Map<String, Object> admin() {
        return over(Map.of("request.timeout.ms", millis() / 2, "default.api.timeout.ms", millis()), Map.of());
    }

    Map<String, Object> producer() {
        return over(
                Map.of(
                        "linger.ms",
                        0,
                        "request.timeout.ms",
                        millis() * 3 / 4,
                        "delivery.timeout.ms",
                        millis(),
                        "max.block.ms",
                        millis() / 2,
                        "buffer.memory",
                        2L * (maxRecordBytes + OVERHEAD_BYTES)),
                // These settings keep a retry from duplicating or reordering a record.
                Map.of("acks", "all", "enable.idempotence", true, "max.request.size", maxRecordBytes + OVERHEAD_BYTES));
    }

    Map<String, Object> consumer() {
        return over(
                Map.of("default.api.timeout.ms", millis()),
                // A missing offset must cause an error. Resetting to another offset would silently skip or repeat
                // records.
                Map.of("auto.offset.reset", "none", "enable.auto.commit", false, "allow.auto.create.topics", false));
    }

    Map<String, String> topic() {
        return Map.of(
                "cleanup.policy", "delete",
                "retention.ms", "-1",
                "retention.bytes", "-1",
                "segment.bytes", Integer.toString(Math.max(128 << 20, maxRecordBytes + OVERHEAD_BYTES)),
                "unclean.leader.election.enable", "false",
                "min.insync.replicas", Integer.toString(minInSyncReplicas),
                "max.message.bytes", Integer.toString(maxRecordBytes + OVERHEAD_BYTES));
    }

    private int millis() {
        return (int) timeout.toMillis();
    }

    private Map<String, Object> over(Map<String, Object> defaults, Map<String, Object> fixed) {
        var all = new HashMap<String, Object>(defaults);
        all.put("enable.metrics.push", false);
        all.putAll(client);
        all.putAll(fixed);
        return all;
    }
}
