package dev.regretless.log.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * How to use a Kafka cluster.
 *
 * @param client Kafka's own client properties, such as {@code bootstrap.servers} and those for TLS and SASL
 * @param topicPrefix begins every topic's name, so that deployments can share a cluster
 * @param topicOverrides settings of new topics in place of the usual ones; an empty value leaves one to the brokers
 * @param timeout how long any call may take before it is given up
 */
public record KafkaSettings(
        Map<String, String> client,
        String topicPrefix,
        int replicas,
        int minInSyncReplicas,
        Map<String, String> topicOverrides,
        int maxRecordBytes,
        Duration timeout) {
    /** Room for the framing of a record and of the batch that contains it. */
    private static final int OVERHEAD_BYTES = 1 << 20;

    private static final String REQUEST_TIMEOUT = "request.timeout.ms";

    Map<String, Object> admin() {
        return over(
                Map.of(REQUEST_TIMEOUT, millis() / 2, "default.api.timeout.ms", covering(REQUEST_TIMEOUT)), Map.of());
    }

    Map<String, Object> producer() {
        return over(
                Map.of(
                        "linger.ms",
                        0,
                        REQUEST_TIMEOUT,
                        millis() * 3 / 4,
                        "delivery.timeout.ms",
                        covering(REQUEST_TIMEOUT) + given("linger.ms"),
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
        var all = new TreeMap<>(Map.of(
                "cleanup.policy", "delete",
                "retention.ms", "-1",
                "retention.bytes", "-1",
                "segment.bytes", Integer.toString(Math.max(128 << 20, maxRecordBytes + OVERHEAD_BYTES)),
                "unclean.leader.election.enable", "false",
                "min.insync.replicas", Integer.toString(minInSyncReplicas),
                "max.message.bytes", Integer.toString(maxRecordBytes + OVERHEAD_BYTES)));
        all.putAll(topicOverrides);
        all.values().removeIf(String::isEmpty);
        return all;
    }

    /** The clients refuse to start if a whole call may take less time than one of its requests. */
    private int covering(String property) {
        return Math.max(millis(), given(property));
    }

    private int given(String property) {
        String value = client.getOrDefault(property, "0").strip();
        // A client names the property if its value is no number.
        return value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
    }

    private int millis() {
        return (int) timeout.toMillis();
    }

    private Map<String, Object> over(Map<String, Object> defaults, Map<String, Object> fixed) {
        var all = new HashMap<String, Object>(defaults);
        all.put("enable.metrics.push", false);
        // The JDK copies the rest of a large record for each read or write of the socket, so those should be few.
        all.put("send.buffer.bytes", -1);
        all.put("receive.buffer.bytes", -1);
        all.putAll(client);
        all.putAll(fixed);
        return all;
    }
}
