package dev.regretless.service.source;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.input.Refusal;
import dev.regretless.log.Topic;
import dev.regretless.predict.SourceSettings;
import dev.regretless.service.WriteService;
import java.io.Closeable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps readers running for the sources of every model that this process serves. */
public final class SourceReaders implements Closeable {
    private static final System.Logger LOG = System.getLogger(SourceReaders.class.getName());
    private static final Duration ROUND = Duration.ofMillis(100);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

    private final Engine engine;
    private final WriteService writes;
    private final Map<String, Topic.Connection> connections;
    private final Map<Group, SourceReader> readers = new HashMap<>();
    private final ScheduledExecutorService scheduler =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "sources"));

    /** Sources of one model that are read in step. */
    private record Group(LiveModel model, List<SourceSettings> sources) {}

    /** Starts to read. It must be closed before the engine. */
    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is shut down.
    public SourceReaders(Engine engine, WriteService writes, Map<String, Topic.Connection> connections) {
        this.engine = engine;
        this.writes = writes;
        this.connections = connections;
        scheduler.scheduleWithFixedDelay(this::attemptAlign, 0, ROUND.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** A failure would end the schedule. */
    private void attemptAlign() {
        try {
            align();
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.WARNING, "Could not start or stop the readers of sources: " + e);
        }
    }

    private synchronized void align() {
        Set<Group> wanted = scheduler.isShutdown()
                ? Set.of()
                : engine.models().stream().flatMap(SourceReaders::groups).collect(Collectors.toSet());
        readers.forEach((group, reader) -> {
            if (!wanted.contains(group)) {
                reader.stop();
            }
        });
        readers.values().removeIf(SourceReader::hasEnded);
        wanted.forEach(group -> readers.computeIfAbsent(group, this::start));
    }

    /** A model that cannot serve here has none, so that its partitions go to other pods. */
    private static Stream<Group> groups(LiveModel model) {
        List<SourceSettings> sources;
        try {
            sources = model.model().status().settings().sources();
        } catch (Refusal notServing) {
            return Stream.of();
        }
        model.contacts()
                .keySet()
                .retainAll(sources.stream().map(SourceSettings::name).toList());
        return sources.stream()
                .collect(Collectors.groupingBy(source -> source.feed() == Feed.EXAMPLES ? source.name() : ""))
                .values()
                .stream()
                .map(inStep -> new Group(model, inStep));
    }

    private SourceReader start(Group group) {
        var reader = new SourceReader(
                group.model,
                writes,
                group.sources.stream()
                        .map(source -> new SourceFetcher(
                                group.model,
                                source,
                                connections.getOrDefault(source.connection(), (topic, name) -> new UnknownTopic())))
                        .toList());
        reader.start();
        return reader;
    }

    /** Gives the readers a moment to leave their consumer groups, so that other pods take over at once. */
    @Override
    public void close() {
        scheduler.shutdown();
        long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
        for (align(); !isIdle() && deadline - System.nanoTime() > 0; align()) {
            LockSupport.parkNanos(ROUND.toNanos() / 10);
        }
    }

    private synchronized boolean isIdle() {
        return readers.isEmpty();
    }
}
