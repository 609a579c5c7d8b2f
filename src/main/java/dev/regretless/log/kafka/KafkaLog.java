package dev.regretless.log.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.io.Reader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A log in one Kafka topic. Consumers see a record only once every in-sync replica has it, as {@link Log} requires. */
final class KafkaLog implements Log {
    private static final Duration ID_INTERVAL = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofMillis(100);

    private final TopicPartition partition;
    private final KafkaLogs.Clients clients;
    private final KafkaSettings settings;
    private volatile String topicId = "";
    private volatile long idCheckedAt = System.nanoTime();

    /** Since when the brokers have said that there is no such topic, or null. */
    private volatile @Nullable Long unknownSince;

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
                    durable.completeExceptionally(
                            failure instanceof RecordTooLargeException
                                            || failure instanceof RecordBatchTooLargeException
                                    ? tooLarge(record.length)
                                    : KafkaLogs.failure(failure));
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            durable.completeExceptionally(KafkaLogs.failure(e));
        }
        return durable;
    }

    private static Refusal tooLarge(int bytes) {
        return new Refusal(
                Reason.TOO_LARGE,
                "the rows make a log record of " + bytes
                        + " bytes, which is past the Kafka topic's max.message.bytes; send them in parts");
    }

    /** Kafka's id of the topic. Brokers learn of a new topic a moment after its creation, so this waits for one. */
    @Override
    public String identity() throws IOException {
        long deadline = System.nanoTime() + settings.timeout().toNanos();
        while (true) {
            try {
                topicId = KafkaLogs.call(() -> askId().get());
                unknownSince = null;
                return topicId;
            } catch (IOException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
            if (deadline - System.nanoTime() < 0) {
                throw missing();
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }

    private KafkaFuture<String> askId() {
        return requireNonNull(clients.admin()
                        .describeTopics(List.of(partition.topic()))
                        .topicNameValues()
                        .get(partition.topic()))
                .thenApply(KafkaLog::idOf);
    }

    /** Some services that speak Kafka's protocol give their topics no ids. */
    static String idOf(TopicDescription topic) {
        return Uuid.ZERO_UUID.equals(topic.topicId()) ? "" : topic.topicId().toString();
    }

    private BadStateException missing() {
        return new BadStateException("the Kafka topic " + partition.topic() + " is missing");
    }

    /** A broker may make a deleted topic again when a producer asks for it, so its id is checked now and then. */
    @Override
    public CompletableFuture<Long> askEnd() {
        CompletionStage<?> checked = System.nanoTime() - idCheckedAt < ID_INTERVAL.toNanos()
                ? CompletableFuture.completedFuture(topicId)
                : askId().toCompletionStage().handle(this::checkId);
        var end = new CompletableFuture<Long>();
        checked.thenCompose(same -> askOffset(OffsetSpec.latest()).toCompletionStage())
                .whenComplete((offset, failure) -> {
                    if (failure == null) {
                        end.complete(offset);
                    } else {
                        Throwable cause = unwrap(failure);
                        end.completeExceptionally(
                                cause instanceof BadStateException ? cause : KafkaLogs.failure(cause));
                    }
                });
        return end;
    }

    private String checkId(@Nullable String id, @Nullable Throwable failure) {
        long since = requireNonNullElse(unknownSince, System.nanoTime());
        boolean unknown = failure != null && unwrap(failure) instanceof UnknownTopicOrPartitionException;
        unknownSince = unknown ? since : null;
        boolean gone = unknown && System.nanoTime() - since > settings.timeout().toNanos();
        if (gone || (failure == null && !topicId.equals(id))) {
            throw new CompletionException(missing());
        } else if (failure != null) {
            throw new CompletionException(unwrap(failure));
        }
        idCheckedAt = System.nanoTime();
        return topicId;
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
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
        return KafkaLogs.call(() -> askOffset(which).get());
    }

    private KafkaFuture<Long> askOffset(OffsetSpec which) {
        return clients.admin()
                .listOffsets(Map.of(partition, which))
                .partitionResult(partition)
                .thenApply(ListOffsetsResultInfo::offset);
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
