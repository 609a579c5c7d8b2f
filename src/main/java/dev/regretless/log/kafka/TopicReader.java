package dev.regretless.log.kafka;

import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** Reads a topic with its own consumer, which joins no consumer group because every pod reads every record. */
final class TopicReader implements Log.Reader {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private long position;
    private volatile long lag;

    TopicReader(KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long from) {
        this.consumer = consumer;
        this.partition = partition;
        this.position = from;
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
    }

    @Override
    public List<Log.Entry> next(Duration wait) throws IOException {
        var entries = new ArrayList<Log.Entry>();
        try {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
                if (record.offset() != position || record.value() == null) {
                    throw gap("the next record is " + record.offset());
                }
                entries.add(new Log.Entry(position++, ByteBuffer.wrap(record.value())));
            }
            lag = entries.size()
                    + (entries.isEmpty() ? 0 : consumer.currentLag(partition).orElse(0));
        } catch (WakeupException e) {
            return entries;
        } catch (OffsetOutOfRangeException e) {
            throw gap("the topic does not hold it");
        } catch (KafkaException e) {
            throw KafkaLogs.failure(e);
        }
        return entries;
    }

    private BadStateException gap(String found) {
        return new BadStateException("there is a gap: record " + position + " of the Kafka topic " + partition.topic()
                + " is needed, and " + found);
    }

    @Override
    public long lag() {
        return lag;
    }

    @Override
    public void wake() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
