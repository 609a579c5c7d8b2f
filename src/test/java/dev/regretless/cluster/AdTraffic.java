package dev.regretless.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * An ad server behind a load balancer. It sends examples to the model {@code examples}, impressions and clicks to
 * {@code ads}, and asks both for predictions. A write is tried until it is acknowledged, and a prediction only once.
 */
final class AdTraffic implements AutoCloseable {
    private static final int BATCH = 20;

    private final Supplier<Http> balancer;
    private final ReadWriteLock writing = new ReentrantReadWriteLock(true);
    private final AtomicLong examples = new AtomicLong();
    private final AtomicLong adEvents = new AtomicLong();
    private final AtomicLong predictions = new AtomicLong();
    private final List<CompletableFuture<Void>> clients;
    private volatile boolean stopped;

    AdTraffic(Supplier<Http> balancer) {
        this.balancer = balancer;
        clients = List.of(repeat(this::sendExamples), repeat(this::sendImpressionsAndClicks), repeat(this::predict));
    }

    /** How many examples have been acknowledged. */
    long examples() {
        return examples.get();
    }

    /** How many impressions and clicks have been acknowledged. */
    long adEvents() {
        return adEvents.get();
    }

    /** Waits until every kind of request has succeeded many more times. It fails if any client has. */
    void awaitMore() {
        long moreExamples = examples.get() + 20 * BATCH;
        long moreAdEvents = adEvents.get() + 20 * BATCH;
        long morePredictions = predictions.get() + 40;
        await().atMost(Duration.ofMinutes(3))
                .until(() -> clients.stream().anyMatch(CompletableFuture::isDone)
                        || (examples.get() >= moreExamples
                                && adEvents.get() >= moreAdEvents
                                && predictions.get() >= morePredictions));
        clients.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    }

    /** Runs a check while no write is under way. Predictions go on. */
    void withoutWrites(Runnable check) {
        writing.writeLock().lock();
        try {
            check.run();
        } finally {
            writing.writeLock().unlock();
        }
    }

    private CompletableFuture<Void> repeat(IntConsumer request) {
        return CompletableFuture.runAsync(
                () -> {
                    for (int round = 0; !stopped; round++) {
                        request.accept(round);
                        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
                    }
                },
                work -> new Thread(work).start());
    }

    private void sendExamples(int round) {
        write("examples/update", round, Rows.examples(round * BATCH, (round + 1) * BATCH), examples);
    }

    private void sendImpressionsAndClicks(int round) {
        write("ads/impressions", round, Rows.impressions(round * BATCH, (round + 1) * BATCH), adEvents);
        List<String> clicks = Rows.clicks(round * BATCH, (round + 1) * BATCH);
        if (!clicks.isEmpty()) {
            write("ads/clicks", round, clicks, adEvents);
        }
    }

    private void write(String path, int round, List<String> rows, AtomicLong acknowledged) {
        writing.readLock().lock();
        try {
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .atMost(Duration.ofMinutes(2))
                    .ignoreException(UncheckedIOException.class)
                    .until(
                            () -> balancer.get()
                                    .with("Idempotency-Key", path + round)
                                    .lines(path, rows),
                            reply -> reply.status() != 503)
                    .ok();
            acknowledged.addAndGet(rows.size());
        } finally {
            writing.readLock().unlock();
        }
    }

    private void predict(int round) {
        JsonNode answer = balancer.get()
                .post((round % 2 == 0 ? "examples" : "ads") + "/predict", "{'features':{'site':'s%d'}}", round % 8)
                .ok();
        assertThat(answer.path("probability").asDouble()).isStrictlyBetween(0.0, 1.0);
        predictions.incrementAndGet();
    }

    /** Stops the clients, and fails if any has. */
    @Override
    public void close() throws ExecutionException, InterruptedException {
        stopped = true;
        // Unlike join, get throws a new exception, so it can be attached to the one that awaitMore has thrown.
        CompletableFuture.allOf(clients.toArray(CompletableFuture[]::new)).get();
    }
}
