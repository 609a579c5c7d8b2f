package dev.regretless.engine;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Repeats the engine's background work until it closes. No task is ever interrupted, since that would close any file
 * that it was using.
 */
final class BackgroundTasks implements Closeable {
    private static final System.Logger LOG = System.getLogger(BackgroundTasks.class.getName());
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    /**
     * One each for snapshots, the regret solver, probes of the logs, the heartbeat and the format level, so that none
     * waits for another.
     */
    private static final int THREADS = 5;

    private final ScheduledThreadPoolExecutor scheduler =
            new ScheduledThreadPoolExecutor(THREADS, BackgroundTasks::daemon, new ThreadPoolExecutor.DiscardPolicy());
    private final Map<String, String> lastFailures = new ConcurrentHashMap<>();

    /** A piece of work that may fail and be tried again. */
    interface Task {
        void run() throws IOException;
    }

    BackgroundTasks() {
        scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Runs the work once, after a delay. Nothing runs once this is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged.
    void schedule(String what, Duration delay, Task task) {
        scheduler.schedule(() -> attempt(what, task), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs the work again and again, with a pause before each run. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged.
    void repeat(String what, Duration pause, Task task) {
        scheduler.scheduleWithFixedDelay(
                () -> attempt(what, task), pause.toNanos(), pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Long work asks this between its steps. */
    boolean isOpen() {
        return !scheduler.isShutdown();
    }

    /**
     * Runs the work on this thread, and returns whether it succeeded. A failure is logged once while it stays the same.
     */
    boolean attempt(String what, Task task) {
        try {
            task.run();
            lastFailures.remove(what);
            return true;
        } catch (IOException | RuntimeException | Error e) {
            if (!e.toString().equals(lastFailures.put(what, e.toString()))) {
                LOG.log(System.Logger.Level.WARNING, "Could not " + what + ": " + e);
            }
            return false;
        }
    }

    @Override
    public void close() {
        scheduler.shutdown();
        try {
            if (!scheduler.awaitTermination(CLOSE_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
                LOG.log(System.Logger.Level.WARNING, "Closing while background work is still under way");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread daemon(Runnable work) {
        var thread = new Thread(work, "background");
        thread.setDaemon(true);
        return thread;
    }
}
