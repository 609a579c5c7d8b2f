package dev.regretless.log.replica;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An event on its way through the log. Its sender may do other work before it {@link #await}s the result. */
public final class Sent<R> {
    private final CompletableFuture<R> answer = new CompletableFuture<>();
    private final Duration timeout;
    private final long deadline;

    Sent(Duration timeout) {
        this.timeout = timeout;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    CompletableFuture<R> answer() {
        return answer;
    }

    /** Runs an action once the event has been applied, refused or given up. */
    @SuppressWarnings("FutureReturnValueIgnored") // Its outcome is that of the answer.
    public void whenEnded(Runnable action) {
        answer.whenComplete((result, failure) -> action.run());
    }

    public boolean hasEnded() {
        return answer.isDone();
    }

    void awaitDurable(Supplier<Future<Void>> append) {
        await(append, timeout.toNanos());
    }

    /**
     * Returns once it has been applied here. A slow append may have used up the timeout, but the event is then about to
     * be applied, so it waits a little more.
     *
     * @throws Refusal if the event was refused, or its fate is not known
     */
    public R await() {
        return await(() -> answer, Math.max(timeout.toNanos() / 2, deadline - System.nanoTime()));
    }

    private <T> T await(Supplier<Future<T>> stage, long nanos) {
        boolean passed = false;
        try {
            T result = stage.get().get(nanos, TimeUnit.NANOSECONDS);
            passed = true;
            return result;
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw cause instanceof Refusal refusal ? refusal : unconfirmed(cause.getMessage(), cause);
        } catch (TimeoutException e) {
            throw unconfirmed("it took longer than " + timeout.toMillis() + " ms", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unconfirmed("the service is stopping", e);
        } finally {
            if (!passed) {
                answer.cancel(false);
            }
        }
    }

    private static Refusal unconfirmed(@Nullable String reason, Throwable cause) {
        return new Refusal(
                Reason.UNAVAILABLE,
                "the write was not confirmed: " + reason
                        + ". It may have been committed, so retry with the same event ids or Idempotency-Key",
                cause);
    }
}
