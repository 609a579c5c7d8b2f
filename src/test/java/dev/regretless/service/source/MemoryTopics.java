package dev.regretless.service.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Hashes;
import dev.regretless.log.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Topics in memory. Each process has a view of its own, with the partitions that the test gives it. */
final class MemoryTopics {
    static final int PARTITIONS = 6;

    private static final int FETCH_MESSAGES = 300;

    private final Map<String, Stored> topics = new HashMap<>();
    private int made;
    private boolean down;
    private Runnable afterFetch;
    private Runnable atNextDescribe;

    private static final class Stored {
        final List<List<Topic.Message>> partitions = Stream.<List<Topic.Message>>generate(ArrayList::new)
                .limit(PARTITIONS)
                .toList();
        final int[] starts = new int[PARTITIONS];
        final Map<Integer, Integer> openFrom = new HashMap<>();
        String id;

        int stableEnd(int partition) {
            return openFrom.getOrDefault(partition, partitions.get(partition).size());
        }
    }

    /** Makes a topic, in place of any that has the name. */
    synchronized void create(String topic) {
        topics.put(topic, new Stored());
        topics.get(topic).id = "topic-" + ++made;
    }

    synchronized void add(String topic, int partition, long recordTime, byte[] value) {
        List<Topic.Message> messages = topics.get(topic).partitions.get(partition);
        messages.add(new Topic.Message(messages.size(), recordTime, value));
    }

    /** Adds messages at once, each to the partition that its text chooses. */
    synchronized void add(String topic, List<String> messages, ToIntFunction<String> partition) {
        messages.forEach(
                text -> add(topic, partition.applyAsInt(text), System.currentTimeMillis(), text.getBytes(UTF_8)));
    }

    static int byHash(String message) {
        return Math.floorMod(Hashes.of(message), PARTITIONS);
    }

    /** Runs an action when a reader next asks about the topic of clicks, once it has fetched one. */
    synchronized void onceClicksAreFetched(Runnable action) {
        afterFetch = action;
    }

    synchronized void deleteBefore(String topic, int partition, int offset) {
        topics.get(topic).starts[partition] = offset;
    }

    /** Puts a partition's messages from an offset on in an open transaction. */
    synchronized void openTransaction(String topic, int partition, int offset) {
        topics.get(topic).openFrom.put(partition, offset);
    }

    synchronized void commitTransactions(String topic) {
        topics.get(topic).openFrom.clear();
    }

    synchronized void setDown(boolean isDown) {
        down = isDown;
    }

    /** The connection of a process that has the partitions which pass a test, at each moment. */
    Topic.Connection seenBy(IntPredicate own) {
        return (topic, group) -> new View(topic, own);
    }

    private synchronized <T> T read(String topic, Function<Stored, T> reader) throws Topic.Unavailable {
        if (down || !topics.containsKey(topic)) {
            throw new Topic.Unavailable(down ? Topic.Fault.UNREACHABLE : Topic.Fault.MISSING_TOPIC, "", "in a test");
        }
        return reader.apply(topics.get(topic));
    }

    private final class View implements Topic {
        private final String name;
        private final IntPredicate own;

        View(String name, IntPredicate own) {
            this.name = name;
            this.own = own;
        }

        @Override
        public Extent describe() throws Unavailable {
            synchronized (MemoryTopics.this) {
                if (atNextDescribe != null && name.equals("clicked")) {
                    atNextDescribe.run();
                    atNextDescribe = null;
                }
            }
            return read(
                    name,
                    it -> new Extent(
                            it.id,
                            it.partitions.stream().map(all -> (long) all.size()).toList(),
                            IntStream.range(0, PARTITIONS)
                                    .mapToObj(number -> (long) it.stableEnd(number))
                                    .toList()));
        }

        @Override
        public List<Long> offsetsAt(long time, Extent extent) throws Unavailable {
            return read(
                    name,
                    it -> IntStream.range(0, PARTITIONS)
                            .mapToObj(number -> it.partitions.get(number).stream()
                                    .skip(it.starts[number])
                                    .filter(message -> message.time() >= time)
                                    .map(Message::offset)
                                    .findFirst()
                                    .orElse(extent.ends().get(number)))
                            .toList());
        }

        @Override
        public Set<Integer> assigned() {
            return IntStream.range(0, PARTITIONS).filter(own).boxed().collect(Collectors.toSet());
        }

        @Override
        public Map<Integer, Fetch> poll(Map<Integer, Long> wanted, Duration wait) throws Unavailable {
            return wanted.isEmpty()
                    ? Map.of()
                    : read(
                            name,
                            it -> wanted.keySet().stream()
                                    .collect(Collectors.toMap(
                                            number -> number,
                                            number -> fetch(
                                                    it,
                                                    number,
                                                    wanted.get(number).intValue()))));
        }

        private Fetch fetch(Stored stored, int partition, int from) {
            List<Message> all = stored.partitions.get(partition);
            if (from < stored.starts[partition] || from > all.size()) {
                return new Fetch(List.of(), Fetch.UNKNOWN, false, true);
            }
            int to = Math.min(stored.stableEnd(partition), from + FETCH_MESSAGES);
            if (to > from && name.equals("clicked") && afterFetch != null) {
                atNextDescribe = afterFetch;
                afterFetch = null;
            }
            return new Fetch(List.copyOf(all.subList(from, to)), to, to == stored.stableEnd(partition), false);
        }

        @Override
        public void commit(Map<Integer, Long> offsets) {}

        @Override
        public void close() {}
    }
}
