package dev.regretless.log.kafka;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.LoggerFactory;

/** Sends messages to topics, as an ad server would. The demo feeds its sources with it. */
public final class TopicWriter implements Closeable {
    private final Map<String, Object> properties;
    private final KafkaProducer<String, String> producer;

    public TopicWriter(String bootstrapServers) throws IOException {
        // With no service in the process, Kafka's clients would log every one of their settings.
        ((Logger) LoggerFactory.getLogger("org.apache.kafka")).setLevel(Level.ERROR);
        // A first batch that finds no leader in a new topic must not be overtaken, or it would be refused for good.
        properties = Map.of(
                "bootstrap.servers",
                bootstrapServers,
                "max.in.flight.requests.per.connection",
                1,
                "batch.size",
                1 << 17);
        producer =
                KafkaLogs.call(() -> new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer()));
    }

    /** Creates a topic, unless it is there. */
    public void create(String topic, int partitions) throws IOException {
        try (Admin admin = KafkaLogs.call(() -> Admin.create(properties))) {
            KafkaLogs.unless(
                    TopicExistsException.class,
                    () -> admin.createTopics(List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())))
                            .all()
                            .get());
        }
    }

    /** Sends messages by their keys, and returns once the brokers have all of them. */
    public void send(String topic, Map<String, String> messages) throws IOException {
        List<Future<RecordMetadata>> sent = KafkaLogs.call(() -> messages.entrySet().stream()
                .map(it -> producer.send(new ProducerRecord<>(topic, it.getKey(), it.getValue())))
                .toList());
        for (Future<RecordMetadata> message : sent) {
            KafkaLogs.call(message::get);
        }
    }

    @Override
    public void close() {
        producer.close();
    }
}
