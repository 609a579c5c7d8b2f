package dev.regretless.support;

import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Clients that send batches of examples without a pause, and try each again until it is acknowledged. */
public final class Feeder {
    public static final int BATCH = 20;

    private final AtomicInteger next = new AtomicInteger();
    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    private final List<CompletableFuture<Void>> clients;
    private volatile boolean stopped;

    /** Each try goes to whichever service {@code target} gives at that moment. */
    public Feeder(int count, String model, Supplier<Http> target) {
        clients = Stream.generate(
                        () -> CompletableFuture.runAsync(() -> feed(model, target), work -> new Thread(work).start()))
                .limit(count)
                .toList();
    }

    private void feed(String model, Supplier<Http> target) {
        while (!stopped) {
            int batch = next.getAndIncrement();
            await().pollInSameThread()
                    .pollDelay(Duration.ofMillis(5))
                    .atMost(Duration.ofMinutes(4))
                    .ignoreException(UncheckedIOException.class)
                    .until(() -> {
                        Http.Reply reply = target.get().lines(model + "/update", rows(batch));
                        return reply.status() != 503
                                && reply.ok().path("accepted").asInt() % BATCH == 0;
                    });
            acknowledged.add(batch);
        }
    }

    public static List<String> rows(int batch) {
        return Rows.examples(batch * BATCH, batch * BATCH + BATCH);
    }

    public List<Integer> acknowledged() {
        return List.copyOf(acknowledged);
    }

    public void awaitMore(int batches) {
        int goal = acknowledged.size() + batches;
        await().atMost(Duration.ofMinutes(3)).until(() -> acknowledged.size() >= goal);
    }

    /** Returns how many examples have been sent, all of which have been acknowledged. */
    public int finish() {
        stopped = true;
        clients.forEach(CompletableFuture::join);
        return next.get() * BATCH;
    }
}
