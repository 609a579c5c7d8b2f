package dev.regretless.threads;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The pauses between failed calls. They stay short, so that all callers of a service that comes back resume together.
 */
public final class Backoff {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 1000;

    private long millis = FIRST_MILLIS;

    /** Returns the next pause, which is partly random so that many callers spread out. */
    public Duration next() {
        Duration pause = Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis));
        millis = Math.min(LONGEST_MILLIS, 2 * millis);
        return pause;
    }

    public void reset() {
        millis = FIRST_MILLIS;
    }
}
