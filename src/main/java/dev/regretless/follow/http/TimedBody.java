package dev.regretless.follow.http;

import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** Collects the body of an answer until a deadline. The time-out of a request ends when its head has come. */
final class TimedBody implements HttpResponse.BodySubscriber<byte[]> {

    private final HttpResponse.BodySubscriber<byte[]> bytes = HttpResponse.BodySubscribers.ofByteArray();
    private final CompletableFuture<byte[]> body;

    /** Takes a {@link System#nanoTime}. */
    TimedBody(long deadline) {
        this.body = bytes.getBody().toCompletableFuture().orTimeout(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return body;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The caller is told of a failure by the body itself.
    public void onSubscribe(Flow.Subscription subscription) {
        bytes.onSubscribe(subscription);
        body.whenComplete((whole, failure) -> {
            if (failure != null) {
                subscription.cancel();
            }
        });
    }

    @Override
    public void onNext(List<ByteBuffer> more) {
        bytes.onNext(more);
    }

    @Override
    public void onError(Throwable failure) {
        bytes.onError(failure);
    }

    @Override
    public void onComplete() {
        bytes.onComplete();
    }
}
