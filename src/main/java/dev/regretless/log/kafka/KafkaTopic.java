package dev.regretless.log.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.log.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A {@link Topic} in Kafka. Its clients are made on first use, which fails while the brokers' names do not resolve. */
final class KafkaTopic implements Topic {
    private static final int TIMEOUT_MILLIS = (int) KafkaConnection.TIMEOUT.toMillis();
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(1);

    private final KafkaConnection connection;
    private final String name;
    private final String group;

    /** Where the consumer stands in the partitions that it has been told an offset for. */
    private final Map<Integer, Long> positions = new HashMap<>();

    /** Where the last fetch of each partition ended, with the leader's epoch, by which Kafka tells a truncated log. */
    private final Map<Integer, OffsetAndMetadata> fetched = new HashMap<>();

    private String topicId = "";
    private @Nullable Admin admin;
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    KafkaTopic(KafkaConnection connection, String name, String group) {
        this.connection = connection;
        this.name = name;
        this.group = group;
    }

    @Override
    public Extent describe() throws Unavailable {
        return call(() -> {
            admin = admin == null ? Admin.create(connection.admin()) : admin;
            TopicDescription topic = requireNonNull(
                    admin.describeTopics(List.of(name), new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                            .allTopicNames()
                            .get()
                            .get(name));
            int count = topic.partitions().size();
            var extent = new Extent(
                    KafkaLog.idOf(topic),
                    offsets(count, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED),
                    offsets(count, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED));
            if (!extent.id().equals(topicId)) {
                topicId = extent.id();
                fetched.clear();
            }
            join(count);
            return extent;
        });
    }

    private void join(int count) {
        if (consumer == null) {
            var bytes = new ByteArrayDeserializer();
            consumer = new KafkaConsumer<>(connection.consumer(group), bytes, bytes);
            if (connection.shared()) {
                consumer.subscribe(List.of(name), new Rebalances());
            }
        }
        if (!connection.shared() && consumer.assignment().size() != count) {
            consumer.assign(partitions(count));
            hold(consumer.assignment());
        }
    }

    /** The model has the true offsets, so nothing is fetched until a poll has named one. */
    private void hold(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            requireNonNull(consumer).seek(partition, 0);
            positions.remove(partition.partition());
        }
        requireNonNull(consumer).pause(partitions);
    }

    private final class Rebalances implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            hold(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(partition -> positions.remove(partition.partition()));
        }
    }

    @Override
    public List<Long> offsetsAt(long time, Extent extent) throws Unavailable {
        int count = extent.ends().size();
        List<Long> found = call(() -> offsets(
                count,
                time == 0 ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(time),
                IsolationLevel.READ_UNCOMMITTED));
        return IntStream.range(0, count)
                .mapToObj(at -> found.get(at) < 0 ? extent.ends().get(at) : found.get(at))
                .toList();
    }

    private List<Long> offsets(int count, OffsetSpec which, IsolationLevel level)
            throws ExecutionException, InterruptedException {
        List<TopicPartition> all = partitions(count);
        Map<TopicPartition, ListOffsetsResultInfo> found = requireNonNull(admin)
                .listOffsets(
                        all.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                        new ListOffsetsOptions(level).timeoutMs(TIMEOUT_MILLIS))
                .all()
                .get();
        return all.stream()
                .map(partition -> requireNonNull(found.get(partition)).offset())
                .toList();
    }

    private List<TopicPartition> partitions(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> new TopicPartition(name, number))
                .toList();
    }

    @Override
    public Set<Integer> assigned() {
        return consumer == null
                ? Set.of()
                : consumer.assignment().stream().map(TopicPartition::partition).collect(Collectors.toSet());
    }

    @Override
    public Map<Integer, Fetch> poll(Map<Integer, Long> wanted, Duration wait) throws Unavailable {
        KafkaConsumer<byte[], byte[]> open = consumer;
        return open == null ? Map.of() : call(() -> poll(open, wanted, wait));
    }

    private Map<Integer, Fetch> poll(KafkaConsumer<byte[], byte[]> open, Map<Integer, Long> wanted, Duration wait) {
        for (TopicPartition partition : open.assignment()) {
            Long offset = wanted.get(partition.partition());
            if (offset == null) {
                open.pause(List.of(partition));
                continue;
            } else if (!offset.equals(positions.put(partition.partition(), offset))) {
                OffsetAndMetadata last = fetched.get(partition.partition());
                open.seek(
                        partition,
                        new OffsetAndMetadata(
                                offset,
                                last == null || last.offset() < offset ? Optional.empty() : last.leaderEpoch(),
                                ""));
            }
            open.resume(List.of(partition));
        }
        var fetches = new HashMap<Integer, Fetch>();
        try {
            ConsumerRecords<byte[], byte[]> records = open.poll(wait);
            records.nextOffsets().forEach((partition, next) -> {
                positions.put(partition.partition(), next.offset());
                fetched.put(partition.partition(), next);
            });
            for (int number : wanted.keySet()) {
                var partition = new TopicPartition(name, number);
                Long next = positions.get(number);
                if (next != null) {
                    boolean atEnd = open.currentLag(partition).orElse(0) <= 0;
                    fetches.put(number, new Fetch(messages(records.records(partition)), next, atEnd, false));
                }
            }
        } catch (OffsetOutOfRangeException e) {
            e.offsetOutOfRangePartitions().forEach((partition, offset) -> {
                long next = Fetch.UNKNOWN;
                if (e instanceof LogTruncationException truncation) {
                    next = truncation
                            .divergentOffsets()
                            .getOrDefault(partition, new OffsetAndMetadata(offset))
                            .offset();
                }
                // The consumer would refuse the same position again, so the next poll must name one.
                positions.remove(partition.partition());
                fetched.remove(partition.partition());
                fetches.put(partition.partition(), new Fetch(List.of(), next, false, true));
            });
        }
        return fetches;
    }

    private static List<Message> messages(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .map(it -> new Message(it.offset(), it.timestamp(), requireNonNullElse(it.value(), new byte[0])))
                .toList();
    }

    @Override
    public void commit(Map<Integer, Long> offsets) {
        var committed = new HashMap<TopicPartition, OffsetAndMetadata>();
        offsets.forEach(
                (number, offset) -> committed.put(new TopicPartition(name, number), new OffsetAndMetadata(offset)));
        if (consumer != null && !committed.isEmpty()) {
            consumer.commitAsync(committed, (sent, failure) -> {});
        }
    }

    private <T> T call(Callable<T> work) throws Unavailable {
        try {
            return KafkaLogs.call(work);
        } catch (IOException e) {
            // A poll that has failed may have moved past messages that it did not return.
            positions.clear();
            throw KafkaFaults.of(e);
        }
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(LEAVE_TIMEOUT));
        }
    }
}
