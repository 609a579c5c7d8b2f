package dev.regretless.threads;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Waits on the latches by which threads are told to end. */
public final class Latches {
    private Latches() {}

    /** Waits for a latch, and returns whether it has opened. An interrupt counts as that. */
    public static boolean reached(CountDownLatch latch, Duration wait) {
        try {
            return latch.await(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    /** Takes a permit, and returns false if none comes in time or the thread is interrupted. */
    public static boolean acquired(Semaphore permits, Duration wait) {
        try {
            return permits.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
