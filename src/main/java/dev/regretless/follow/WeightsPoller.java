package dev.regretless.follow;

import dev.regretless.follow.http.RefusedCall;
import dev.regretless.threads.Backoff;
import dev.regretless.threads.Latches;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Keeps a copy up to date from a service, on a thread of its own. Whatever fails, it tries again. */
public final class WeightsPoller implements AutoCloseable {
    private static final Duration AFTER_UNUSABLE = Duration.ofSeconds(10);
    private static final int FIRST_TRIES = 3;

    private final ModelCopy copy;
    private final Upstream upstream;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final CountDownLatch settled = new CountDownLatch(1);
    private volatile boolean unusable;

    private WeightsPoller(ModelCopy copy, Upstream upstream) {
        this.copy = copy;
        this.upstream = upstream;
    }

    public static WeightsPoller start(ModelCopy copy, Upstream upstream) {
        var poller = new WeightsPoller(copy, upstream);
        var thread = new Thread(poller::run, "regretless-follow-" + copy.name());
        thread.setDaemon(true);
        thread.start();
        return poller;
    }

    public ModelCopy copy() {
        return copy;
    }

    /** Opens once the copy has been current, or the first few tries have failed. */
    public CountDownLatch settled() {
        return settled;
    }

    /** Whether the service's latest weights are ones that this process cannot score with. */
    public boolean hasUnusableWeights() {
        return unusable;
    }

    private void run() {
        var backoff = new Backoff();
        var log = new FaultLog("Following the model " + copy.name());
        for (Duration pause = Duration.ZERO; !Latches.reached(closed, pause); ) {
            try {
                poll();
                unusable = false;
                log.succeeded();
                backoff.reset();
                pause = Duration.ZERO;
            } catch (IOException | RuntimeException | Error e) {
                if (closed.getCount() == 0) {
                    break;
                }
                boolean lasting = e instanceof UnusableWeights || e instanceof OutOfMemoryError;
                unusable |= e instanceof UnusableWeights;
                copy.fail(FaultLog.describe(e));
                log.failed(FaultLog.describe(e));
                pause = lasting ? AFTER_UNUSABLE : backoff.next();
            }
            if (pause.isZero()
                    || pause.equals(AFTER_UNUSABLE)
                    || copy.isDeleted()
                    || copy.status().failures() >= FIRST_TRIES) {
                settled.countDown();
            }
        }
        settled.countDown();
    }

    private void poll() throws IOException {
        try {
            upstream.update(copy);
        } catch (RefusedCall e) {
            // A proxy or a wrong address gives a 404 too, so only the service's own list can take a copy away.
            if (e.status() == HttpURLConnection.HTTP_NOT_FOUND
                    && !copy.isDeleted()
                    && !upstream.models().contains(copy.name())) {
                copy.delete();
            }
            throw e;
        }
    }

    /** Returns at once. The thread ends when the call that is under way has. */
    @Override
    public void close() {
        closed.countDown();
    }
}
