package dev.regretless.engine;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** Background work, each kind on a thread of its own, repeated until the engine closes. */
final class Chores implements Closeable {
    private static final System.Logger LOG = System.getLogger(Chores.class.getName());
    private static final Duration LAST_ROUND = Duration.ofSeconds(10);

    private final CountDownLatch closed = new CountDownLatch(1);
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final Map<String, String> lastFaults = new ConcurrentHashMap<>();

    /** A piece of work that may fail and be tried again. */
    interface Chore {
        void run() throws IOException;
    }

    void start(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    /** Waits, and returns whether work should go on. */
    boolean rest(Duration time) {
        return !Journal.reached(closed, time);
    }

    /** Returns whether it worked. A failure is logged once for as long as it stays the same. */
    boolean attempt(String what, Chore chore) {
        try {
            chore.run();
            lastFaults.remove(what);
            return true;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (!e.toString().equals(lastFaults.put(what, e.toString()))) {
                LOG.log(System.Logger.Level.WARNING, "Could not " + what + ": " + e);
            }
            return false;
        }
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            for (Thread thread : threads) {
                thread.join(LAST_ROUND.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
