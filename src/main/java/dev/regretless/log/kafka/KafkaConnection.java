package dev.regretless.log.kafka;

import dev.regretless.log.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A Kafka cluster that sources are read from.
 *
 * @param client Kafka's own client properties. A {@code group.id} among them begins the name of each consumer group.
 * @param shared whether other processes read for the same models. If not, no group is joined, so a restart waits for
 *     no rebalance.
 */
public record KafkaConnection(Map<String, String> client, boolean shared) implements Topic.Connection {
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final String GROUP = "group.id";

    @Override
    public Topic open(String topic, String group) {
        return new KafkaTopic(this, topic, client.getOrDefault(GROUP, "regretless") + "." + group);
    }

    /** The properties hold secrets. */
    @Override
    public String toString() {
        return "KafkaConnection" + client.keySet();
    }

    Map<String, Object> admin() {
        var all = new HashMap<String, Object>(Map.of("enable.metrics.push", false));
        all.putAll(client);
        return all;
    }

    Map<String, Object> consumer(String group) {
        var all = new HashMap<String, Object>(Map.of(
                // A pod that has died holds up its partitions for this long.
                "session.timeout.ms", 10_000,
                "heartbeat.interval.ms", 1000,
                // A partition that is wanted again waits for the fetch that is under way.
                "fetch.max.wait.ms", 100,
                "max.partition.fetch.bytes", 256 << 10,
                "fetch.max.bytes", 8 << 20,
                "receive.buffer.bytes", -1,
                "metadata.max.age.ms", 10_000));
        if ("consumer".equalsIgnoreCase(client.get("group.protocol"))) {
            // The brokers set these under that protocol, and the client refuses them.
            all.keySet().removeAll(List.of("session.timeout.ms", "heartbeat.interval.ms"));
        }
        all.putAll(admin());
        all.putAll(Map.of(
                GROUP,
                group,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "none",
                "enable.auto.commit",
                false,
                "allow.auto.create.topics",
                false));
        return all;
    }
}
