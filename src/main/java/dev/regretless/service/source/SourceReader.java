package dev.regretless.service.source;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.model.ModelStatus;
import dev.regretless.service.WriteService;
import dev.regretless.source.SourceStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Reads some of a model's sources in step by time, on a thread of its own: all those of impressions and clicks, or one
 * of examples. It merges its own partitions, and keeps near to those of other pods by the times that the model has for
 * them. So a backlog is applied in the order of a live run, and holds only a window of impressions.
 */
final class SourceReader {
    private static final System.Logger LOG = System.getLogger(SourceReader.class.getName());
    private static final int MAX_STEP_MESSAGES = 2000;
    private static final int MAX_STEP_BYTES = 2 << 20;

    /**
     * A step whose first message is within the time limit may take this many messages, even past the limit. Otherwise
     * sparse events would each need a record of the log.
     */
    private static final int LEAST_STEP_MESSAGES = 200;

    /** A pod reads no further ahead of another pod's partitions than the click window divided by this. */
    private static final int STEPS_A_WINDOW = 4;

    /** A topic that has never been found holds up the other feed only once this many events wait for it. */
    private static final int WAITING_FOR_UNFOUND = 10_000;

    private static final int HEARTBEATS_A_WINDOW = 10;
    private static final long MIN_HEARTBEAT_MILLIS = 100;
    private static final long MAX_HEARTBEAT_MILLIS = 1000;
    private static final long MIN_PAUSE_MILLIS = 2;
    private static final long IDLE_PAUSE_MILLIS = 50;
    private static final long REFUSED_PAUSE_MILLIS = 200;

    private final LiveModel model;

    /** Clicks come first, so that no impression of a step is due before the step's clicks are in. */
    private final Map<SourceFetcher, StepSender> senders = new LinkedHashMap<>();

    private final Thread thread;
    private volatile boolean open = true;
    private int stepMessages = MAX_STEP_MESSAGES;
    private long pauseMillis;
    private String lastFailure = "";

    /**
     * Whether the model has no room for more impressions. Only clicks can let the pending ones go, so those are then
     * read ahead, as far as the last pending impression can wait.
     */
    private boolean clicksAhead;

    private record Head(SourceFetcher fetcher, PartitionBuffer buffer) {}

    SourceReader(LiveModel model, WriteService writes, List<SourceFetcher> fetchers) {
        this.model = model;
        fetchers.stream()
                .sorted(Comparator.comparing(fetcher -> fetcher.source().feed() != Feed.CLICKS))
                .forEach(fetcher -> senders.put(fetcher, new StepSender(model, writes, fetcher)));
        this.thread = new Thread(this::run, "source-" + model.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Asks it to end. It is never interrupted, since that would close a log that it was appending to. */
    void stop() {
        open = false;
        LockSupport.unpark(thread);
    }

    boolean hasEnded() {
        return !thread.isAlive();
    }

    private void run() {
        while (open) {
            try {
                turn();
            } catch (Refusal triedAgain) {
                clicksAhead = triedAgain.reason() == Reason.BUSY;
                stepMessages = clicksAhead ? Math.max(1, stepMessages / 4) : stepMessages;
                pauseMillis = REFUSED_PAUSE_MILLIS;
            } catch (IOException | RuntimeException | Error e) {
                pauseMillis = MAX_HEARTBEAT_MILLIS;
                senders.keySet()
                        .forEach(fetcher -> fetcher.noteRefusal("reading failed; the service's log has the cause"));
                if (!lastFailure.equals(e.toString())) {
                    lastFailure = e.toString();
                    LOG.log(System.Logger.Level.ERROR, model.name() + " failed to read a source", e);
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
        }
        senders.keySet().forEach(SourceFetcher::close);
    }

    private void turn() throws IOException {
        ModelStatus before = model.model().status();
        var heartbeat = Duration.ofMillis(Math.max(
                MIN_HEARTBEAT_MILLIS,
                Math.min(MAX_HEARTBEAT_MILLIS, before.settings().clickWindowMillis() / HEARTBEATS_A_WINDOW)));
        for (SourceFetcher fetcher : senders.keySet()) {
            fetcher.refresh(isAwaited(fetcher, before) ? heartbeat : Duration.ofMillis(MAX_HEARTBEAT_MILLIS));
        }
        Map<SourceFetcher, List<StepSender.Taken>> step = merge(model.model().status());
        int taken = step.values().stream().mapToInt(List::size).sum();
        boolean caughtUp = heads().allMatch(head -> head.buffer.isCaughtUp());
        // A quiet source of clicks has been read as far as the others have, and must say so at once.
        Duration due =
                step.keySet().stream().anyMatch(fetcher -> fetcher.source().feed() == Feed.CLICKS)
                        ? Duration.ZERO
                        : heartbeat;
        for (Map.Entry<SourceFetcher, StepSender> it : senders.entrySet()) {
            List<StepSender.Taken> own = step.getOrDefault(it.getKey(), List.of());
            if (!it.getValue().send(own, isAwaited(it.getKey(), before) ? due : null)) {
                stepMessages = Math.max(1, taken / 2);
                pauseMillis = 0;
                return;
            }
        }
        stepMessages = clicksAhead ? stepMessages : Math.min(MAX_STEP_MESSAGES, 2 * stepMessages);
        clicksAhead &= taken > 0;
        if (caughtUp) {
            pauseMillis = taken < LEAST_STEP_MESSAGES ? IDLE_PAUSE_MILLIS : 0;
        } else {
            pauseMillis = taken > 0 ? 0 : Math.min(IDLE_PAUSE_MILLIS, MIN_PAUSE_MILLIS + pauseMillis * 5 / 4);
        }
    }

    /** Whether the model needs to hear that a source has no more, so that time can pass for it. */
    private static boolean isAwaited(SourceFetcher fetcher, ModelStatus status) {
        return fetcher.source().feed() == Feed.CLICKS
                && (status.join().pending() > 0 || fetcher.status().isStalled());
    }

    private Stream<Head> heads() {
        return senders.keySet().stream()
                .flatMap(fetcher -> fetcher.buffers().values().stream().map(buffer -> new Head(fetcher, buffer)));
    }

    /** Takes messages in order of time, until the next would have to be fetched, or is too far ahead of others. */
    private Map<SourceFetcher, List<StepSender.Taken>> merge(ModelStatus status) {
        var queue = new PriorityQueue<Head>(Comparator.comparingLong(head -> head.buffer.nextTime()));
        long deadline =
                status.settings().clickWindowMillis() + status.settings().maxClickWaitMillis();
        heads().forEach(head ->
                head.buffer.rewind(clicksAhead && head.fetcher.source().feed() == Feed.IMPRESSIONS ? deadline : 0));
        heads().filter(head -> !head.buffer.isCaughtUp()).forEach(queue::add);
        long limit = senders.keySet().stream()
                .mapToLong(fetcher -> limit(fetcher, status))
                .reduce(Long.MAX_VALUE, Math::min);
        var step = new HashMap<SourceFetcher, List<StepSender.Taken>>();
        long bytes = 0;
        for (int count = 0; count < stepMessages && bytes < MAX_STEP_BYTES && !queue.isEmpty(); count++) {
            Head head = queue.remove();
            long time = head.buffer.nextTime();
            if (!head.buffer.hasNext() || (time > limit && (count == 0 || count >= LEAST_STEP_MESSAGES))) {
                break;
            }
            PartitionBuffer.Entry entry = head.buffer.take();
            bytes += entry.message().value().length;
            step.computeIfAbsent(head.fetcher, first -> new ArrayList<>()).add(new StepSender.Taken(entry, time));
            if (!head.buffer.isCaughtUp()) {
                queue.add(head);
            }
        }
        return step;
    }

    /** The event time that the partitions of one source let a step reach, other than by being merged in it. */
    private static long limit(SourceFetcher fetcher, ModelStatus model) {
        SourceStatus status = fetcher.status();
        long window = model.settings().clickWindowMillis();
        if (status.partitions().isEmpty()) {
            boolean few = model.join().pending() + model.join().earlyClicks() < WAITING_FOR_UNFOUND;
            return fetcher.hasFailed() && few ? Long.MAX_VALUE : -1;
        }
        long limit = Long.MAX_VALUE;
        for (int number = 0; number < status.partitions().size(); number++) {
            SourceStatus.Partition partition = status.partitions().get(number);
            PartitionBuffer own = fetcher.buffers().get(number);
            if (partition.stalled() && (own == null || own.isCaughtUp())) {
                limit = Math.min(limit, partition.time() + window);
            } else if (own == null && (!partition.caughtUp() || fetcher.hasFailed() || status.stopped())) {
                limit = Math.min(limit, partition.time() + window / STEPS_A_WINDOW);
            }
        }
        return limit;
    }
}
