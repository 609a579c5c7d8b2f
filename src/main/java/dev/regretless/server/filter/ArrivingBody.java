package dev.regretless.server.filter;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.server.http.Spool;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.catalina.connector.Request;

/** A body that is still on its way. No thread waits for it: the container calls when there is more to read. */
final class ArrivingBody implements ReadListener, AsyncListener {
    /** A client that is still sending sees its refusal only if the rest of its body is read, so up to this much is. */
    private static final long MAX_DROPPED_BYTES = 128 << 20;

    private final Request request;
    private final AsyncContext exchange;
    private final ServletInputStream in;
    private final Spool spool;
    private final Pace pace;
    private final Consumer<AsyncContext> then;
    private final long began = System.nanoTime();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile long dueAt;
    private long dropped;

    /**
     * How fast a body must come. A sender starts with {@code pause} in hand and earns a second for each {@code rate}
     * bytes, but never has more than that in hand.
     */
    record Pace(Duration pause, long rate, Duration whole) {}

    /** Starts to listen. {@code then} is called once, when the body is whole or has been given up. */
    ArrivingBody(Request request, Spool spool, Pace pace, Consumer<AsyncContext> then) throws IOException {
        this.request = request;
        this.in = request.getInputStream();
        this.spool = spool;
        this.pace = pace;
        this.then = then;
        this.dueAt = began + pace.pause.toNanos();
        this.exchange = request.startAsync();
        exchange.setTimeout(0);
        exchange.addListener(this);
        in.setReadListener(this);
    }

    /** Gives the body up if it is overdue. Returns whether it has ended, in any way. */
    boolean check() {
        long now = System.nanoTime();
        if (now - began > pace.whole.toNanos()) {
            giveUp("the body took longer to send than the limit, " + pace.whole.toSeconds() + " s");
        } else if (now - dueAt > 0) {
            giveUp("the body stopped, or came more slowly than the limit, " + pace.rate + " bytes a second");
        }
        return ended.get();
    }

    private void giveUp(String why) {
        end(() -> spool.refuse(new Refusal(Reason.INPUT_TIMEOUT, why)));
    }

    private void end(Runnable first) {
        if (!ended.getAndSet(true)) {
            first.run();
            try {
                then.accept(exchange);
            } catch (IllegalStateException connectionHasGone) {
                spool.close();
            }
        }
    }

    @Override
    public void onDataAvailable() {
        try {
            readWhatHasCome();
        } catch (IOException e) {
            // With these records of the failure, the container would close the connection or answer 500.
            request.getCoyoteRequest().setErrorException(null);
            request.removeAttribute(RequestDispatcher.ERROR_EXCEPTION);
            end(spool::breakOff);
        }
    }

    private void readWhatHasCome() throws IOException {
        while (!ended.get() && !in.isFinished() && in.isReady()) {
            int read = Math.max(0, spool.readFrom(in));
            long now = System.nanoTime();
            long earned = TimeUnit.SECONDS.toNanos(read) / Math.max(1, pace.rate);
            dueAt = now + Math.min(pace.pause.toNanos(), dueAt - now + earned);
            dropped += spool.isRefused() ? read : 0;
            if (dropped > MAX_DROPPED_BYTES) {
                end(() -> {});
            }
        }
    }

    @Override
    public void onAllDataRead() {
        end(() -> {});
    }

    @Override
    public void onError(Throwable failure) {
        if (!ended.getAndSet(true)) {
            spool.breakOff();
            exchange.complete();
        }
    }

    @Override
    public void onError(AsyncEvent event) {
        onError(event.getThrowable());
    }

    @Override
    public void onComplete(AsyncEvent event) {
        ended.set(true);
        spool.close();
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
}
