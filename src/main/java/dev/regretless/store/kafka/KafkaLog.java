package dev.regretless.store.kafka;

import dev.regretless.store.Log;
import java.io.IOException;
import java.io.Reader;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A log in one Kafka topic. Consumers see a record only once every in-sync replica has it, as {@link Log} requires. */
final class KafkaLog implements Log {
    private final TopicPartition partition;
    private final KafkaLogs.Clients clients;
    private final KafkaSettings settings;

    KafkaLog(TopicPartition partition, KafkaLogs.Clients clients, KafkaSettings settings) {
        this.partition = partition;
        this.clients = clients;
        this.settings = settings;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    public CompletableFuture<Void> append(byte[] record) {
        var durable = new CompletableFuture<Void>();
        try {
            clients.producer().send(new ProducerRecord<>(partition.topic(), 0, null, record), (metadata, failure) -> {
                if (failure == null) {
                    durable.complete(null);
                } else {
                    durable.completeExceptionally(KafkaLogs.failure(failure));
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            durable.completeExceptionally(KafkaLogs.failure(e));
        }
        return durable;
    }

    @Override
    public Reader read(long from) throws IOException {
        var bytes = new ByteArrayDeserializer();
        return new TopicReader(
                KafkaLogs.call(() -> new KafkaConsumer<>(settings.consumer(), bytes, bytes)), partition, from);
    }

    @Override
    public long start() throws IOException {
        return offset(OffsetSpec.earliest());
    }

    @Override
    public long end() throws IOException {
        return offset(OffsetSpec.latest());
    }

    private long offset(OffsetSpec which) throws IOException {
        return KafkaLogs.call(() -> clients.admin()
                        .listOffsets(Map.of(partition, which))
                        .partitionResult(partition)
                        .get())
                .offset();
    }

    @Override
    public void dropBefore(long position) throws IOException {
        if (position > start()) {
            KafkaLogs.call(() -> clients.admin()
                    .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(position)))
                    .all()
                    .get());
        }
    }

    @Override
    public void close() {}
}
