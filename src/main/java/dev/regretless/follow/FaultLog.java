package dev.regretless.follow;

import dev.regretless.input.UserText;
import java.io.IOException;
import java.time.Duration;

/** Logs a fault that may last: when it begins, once a minute while it goes on, and when it ends. For one thread. */
public final class FaultLog {
    private static final System.Logger LOG = System.getLogger(FaultLog.class.getName());
    private static final long REPEAT_NANOS = Duration.ofMinutes(1).toNanos();

    private final String work;
    private boolean failing;
    private long loggedAt = System.nanoTime() - REPEAT_NANOS;

    /** {@code work} begins each line, as in "Following the model ads". */
    public FaultLog(String work) {
        this.work = work;
    }

    public void failed(String reason) {
        if (!failing || System.nanoTime() - loggedAt >= REPEAT_NANOS) {
            LOG.log(System.Logger.Level.WARNING, work + " has failed, and will be tried again: " + reason);
            loggedAt = System.nanoTime();
        }
        failing = true;
    }

    public void succeeded() {
        if (failing) {
            LOG.log(System.Logger.Level.INFO, work + " works again.");
        }
        failing = false;
    }

    /** Describes a failure in one printable line. */
    public static String describe(Throwable failure) {
        return UserText.printable(
                failure instanceof IOException && failure.getMessage() != null
                        ? failure.getMessage()
                        : failure.toString());
    }
}
