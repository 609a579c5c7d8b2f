package dev.regretless.log.replica;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Appends events to a log and waits until this process has applied them. Each record is a unique token followed by the
 * event. The writer reads every pod's records, and uses the token to find a local request that awaits the result.
 */
public final class Outbox<R> {
    private final AtomicLong tokens = new AtomicLong(new SecureRandom().nextLong());
    private final Map<Long, CompletableFuture<R>> waiting = new ConcurrentHashMap<>();
    private volatile @Nullable String appendFailure;

    /** The event in a record. */
    public static ByteBuffer event(Log.Entry record) {
        return record.bytes()
                .slice(record.bytes().position() + Long.BYTES, record.bytes().remaining() - Long.BYTES);
    }

    /** Returns once the event is durable. */
    Sent<R> send(Log log, List<ByteBuffer> event, Duration timeout) {
        long token = tokens.incrementAndGet();
        var sent = new Sent<R>(timeout);
        waiting.put(token, sent.answer());
        sent.whenEnded(() -> waiting.remove(token));
        sent.awaitDurable(() -> append(log, token, event));
        return sent;
    }

    /** Sends an event that nobody waits for. */
    CompletableFuture<Void> post(Log log, List<ByteBuffer> event) {
        return append(log, tokens.incrementAndGet(), event);
    }

    private CompletableFuture<Void> append(Log log, long token, List<ByteBuffer> event) {
        return log.append(record(token, event)).whenComplete((done, failure) -> {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            if (!(cause instanceof Refusal refusal) || refusal.reason() == Reason.UNAVAILABLE) {
                appendFailure = cause == null ? null : String.valueOf(cause.getMessage());
            }
        });
    }

    @Nullable
    String appendFailure() {
        return appendFailure;
    }

    /** Returns the future that awaits a record's result, or an unused one if no local request does. */
    CompletableFuture<R> answerTo(Log.Entry record) {
        CompletableFuture<R> answer =
                waiting.get(record.bytes().getLong(record.bytes().position()));
        return answer == null ? new CompletableFuture<>() : answer;
    }

    void abandon(String reason) {
        waiting.values().forEach(answer -> answer.completeExceptionally(new IOException(reason)));
    }

    private static byte[] record(long token, List<ByteBuffer> event) {
        int length = Long.BYTES;
        for (ByteBuffer part : event) {
            length += part.remaining();
        }
        ByteBuffer record = ByteBuffer.allocate(length).putLong(token);
        event.forEach(record::put);
        return record.array();
    }
}
