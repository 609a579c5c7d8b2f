package dev.regretless.service.source;

import static java.util.Objects.requireNonNull;

import dev.regretless.engine.LiveModel;
import dev.regretless.engine.SourceContact;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Topic;
import dev.regretless.log.replica.Sent;
import dev.regretless.model.Event;
import dev.regretless.model.Receipt;
import dev.regretless.predict.SourceSettings;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import java.io.Closeable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps in touch with one source's topic, and keeps a buffer filled for each partition that is this process's. */
final class SourceFetcher implements Closeable {
    private static final System.Logger LOG = System.getLogger(SourceFetcher.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration PROBATION = Duration.ofSeconds(5);
    private static final Duration FETCH_WAIT = Duration.ofMillis(20);
    private static final int BUFFERED_MESSAGES = 8000;
    private static final int LEAST_BUFFERED_A_PARTITION = 200;

    private final LiveModel model;
    private final SourceSettings source;
    private final Topic topic;
    private final SourceStart start;
    private final SettledEnds settled;
    private final Map<Integer, PartitionBuffer> buffers = new TreeMap<>();
    /** The partitions whose offset the brokers have refused, each with its {@link Topic.Fetch#next}. */
    private final Map<Integer, Long> outOfRange = new HashMap<>();

    private Topic.Extent extent = new Topic.Extent("", List.of(), List.of());
    private Topic.@Nullable Unavailable failure;
    private long failedAt;
    private long countedBytes;
    /** Whether the brokers have described the topic since the last failure. */
    private boolean described;

    /** The step that has left the buffers, and that the model may not have applied yet. */
    private @Nullable Sent<Receipt> underWay;

    private @Nullable String refusal;
    private long probeAt = System.nanoTime();

    SourceFetcher(LiveModel model, SourceSettings source, Topic.Connection connection) {
        this.model = model;
        this.source = source;
        this.topic = connection.open(source.topic(), model.stream() + "." + source.topic());
        this.start = new SourceStart(source);
        this.settled = new SettledEnds(source.feed());
    }

    SourceSettings source() {
        return source;
    }

    /**
     * The source as the model has it now.
     *
     * @throws Refusal if the model cannot serve, or no longer has the source
     */
    SourceStatus status() {
        return model.model().status().sources().stream()
                .filter(status -> status.settings().equals(source))
                .findAny()
                .orElseThrow(() -> new Refusal(Reason.CONFLICT, "the source has been changed"));
    }

    /**
     * Appends a step to the model's log, and only then waits for the one before, so that the writer always has work.
     *
     * @throws Refusal if that one was not applied. This one then does not begin where the model stands either.
     */
    void send(Event.Rows step) {
        Sent<Receipt> before = underWay;
        underWay = model.append(step);
        buffers.values().forEach(PartitionBuffer::dropTaken);
        if (before != null) {
            before.await();
        }
    }

    /**
     * Waits for the step that is under way, and returns the source as the model then has it.
     *
     * @throws Refusal if that step was not applied, in which case the buffers start again where the model stands
     */
    SourceStatus settledStatus() {
        Sent<Receipt> sent = underWay;
        underWay = null;
        if (sent != null) {
            sent.await();
        }
        return status();
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** By partition. There are none while the source cannot be read, or has stopped. */
    Map<Integer, PartitionBuffer> buffers() {
        return buffers;
    }

    /** Asks the brokers about the topic if {@code period} has passed since it last did, and fetches what has come. */
    void refresh(Duration period) {
        try {
            if (System.nanoTime() - probeAt >= 0) {
                probe(period);
            }
            fetch();
        } catch (Topic.Unavailable e) {
            fail(e);
        }
        countHeap(
                buffers.values().stream().mapToLong(PartitionBuffer::heapBytes).sum());
    }

    private void countHeap(long bytes) {
        model.addCachedBytes(bytes - countedBytes);
        countedBytes = bytes;
    }

    private void probe(Duration period) throws Topic.Unavailable {
        probeAt = System.nanoTime() + period.toNanos();
        // The status comes first, so that no offset in it can be newer than the ends.
        SourceStatus status = settledStatus();
        extent = topic.describe();
        settled.observe(extent);
        described = true;
        // A login may be allowed to describe a topic and not to read it, which only a fetch shows.
        if (failure != null
                && (failure.fault() != Topic.Fault.DENIED || System.nanoTime() - failedAt > PROBATION.toNanos())) {
            failure = null;
        }
        publish();
        SourceStep.Seek seek = start.next(status, topic, extent, outOfRange);
        if (seek != null) {
            buffers.clear();
            model.send(Event.Rows.none(source.feed()).takenBy(seek));
        }
        outOfRange.clear();
        List<SourceStatus.Partition> applied = status().partitions();
        topic.commit(topic.assigned().stream()
                .filter(partition -> partition < applied.size())
                .collect(Collectors.toMap(
                        partition -> partition,
                        partition -> applied.get(partition).offset())));
    }

    private void fetch() throws Topic.Unavailable {
        boolean more = true;
        for (int polls = 0; more && polls <= 2 * buffers.size(); polls++) {
            align();
            int most = Math.max(LEAST_BUFFERED_A_PARTITION, BUFFERED_MESSAGES / Math.max(1, buffers.size()));
            var wanted = new HashMap<Integer, Long>();
            buffers.forEach((partition, buffer) -> {
                buffer.beginFetch(settled.of(partition));
                if (buffer.hasRoom(most) && !outOfRange.containsKey(partition)) {
                    wanted.put(partition, buffer.next());
                }
            });
            boolean starved = wanted.keySet().stream()
                    .anyMatch(
                            partition -> requireNonNull(buffers.get(partition)).isStarved(extent));
            more = false;
            for (Map.Entry<Integer, Topic.Fetch> fetched :
                    topic.poll(wanted, starved ? FETCH_WAIT : Duration.ZERO).entrySet()) {
                more |= add(fetched.getKey(), fetched.getValue());
            }
        }
        align();
    }

    private boolean add(int partition, Topic.Fetch fetch) {
        PartitionBuffer buffer = buffers.get(partition);
        if (fetch.outOfRange()) {
            // What is buffered comes first. The gap is found again once the model has reached it.
            outOfRange.put(partition, fetch.next());
            if (buffer != null) {
                buffer.endAtGap();
            }
        } else if (buffer != null) {
            buffer.add(fetch, extent, System.currentTimeMillis());
        }
        return !fetch.messages().isEmpty();
    }

    /** The model's offsets are the truth: another pod may have moved them, or a step of unknown fate, or an upload. */
    private void align() {
        if (underWay != null && !underWay.hasEnded()) {
            return;
        }
        SourceStatus status = settledStatus();
        boolean readable = described && !status.stopped() && status.topicId().equals(extent.id());
        int count =
                readable ? Math.min(status.partitions().size(), extent.ends().size()) : 0;
        Set<Integer> own = topic.assigned();
        buffers.entrySet()
                .removeIf(it -> it.getKey() >= count
                        || !own.contains(it.getKey())
                        || it.getValue().start()
                                != status.partitions().get(it.getKey()).offset());
        own.stream()
                .filter(partition -> partition < count)
                .forEach(partition -> buffers.computeIfAbsent(
                        partition,
                        first -> new PartitionBuffer(
                                partition, source, status.partitions().get(partition))));
    }

    private void fail(Topic.Unavailable cause) {
        if (failure == null
                || failure.fault() != cause.fault()
                || !failure.hint().equals(cause.hint())) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    model.name() + " cannot read its source " + source.name() + ": " + cause.getMessage());
        }
        if (cause.fault() == Topic.Fault.MISSING_TOPIC) {
            start.noteMissing();
        }
        failure = cause;
        failedAt = System.nanoTime();
        described = false;
        buffers.clear();
        probeAt = System.nanoTime() + RETRY.toNanos();
        publish();
    }

    /** Notes why the model does not take this source's rows, or with null that it does. */
    void noteRefusal(@Nullable String reason) {
        refusal = reason;
        publish();
    }

    private void publish() {
        model.contacts()
                .put(
                        source.name(),
                        new SourceContact(
                                failure == null ? null : failure.fault(),
                                failure == null ? "" : failure.hint(),
                                refusal,
                                extent.ends()));
    }

    @Override
    public void close() {
        countHeap(0);
        topic.close();
    }
}
