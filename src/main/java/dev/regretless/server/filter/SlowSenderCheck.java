package dev.regretless.server.filter;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Cuts off the bodies that come too slowly, ten times a second on a thread of its own. */
final class SlowSenderCheck implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SlowSenderCheck.class.getName());
    private static final long CHECK_MILLIS = 100;

    private final Set<ArrivingBody> arriving = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService checker = Executors.newSingleThreadScheduledExecutor(work -> {
        var thread = new Thread(work, "slow-senders");
        thread.setDaemon(true);
        return thread;
    });

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is shut down.
    SlowSenderCheck() {
        checker.scheduleWithFixedDelay(this::checkAll, CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
    }

    void watch(ArrivingBody body) {
        arriving.add(body);
    }

    private void checkAll() {
        try {
            arriving.removeIf(ArrivingBody::check);
        } catch (RuntimeException | Error e) {
            // A task that throws is never run again.
            LOG.log(System.Logger.Level.WARNING, "Could not cut off slow senders", e);
        }
    }

    @Override
    public void close() {
        checker.shutdownNow();
    }
}
