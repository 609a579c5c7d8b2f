package dev.regretless.threads;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.LongSupplier;

/**
 * Gives predictions priority over long-running work. The Linux scheduler can leave a woken thread waiting a millisecond
 * or more behind a running one, and Java's thread priorities have no effect there. So while predictions are arriving,
 * long-running work calls {@link Thread#yield} at short intervals. After each yield it runs undisturbed for a time
 * proportional to how long it waited, so it cannot starve on a busy machine. Each thread needs its own instance.
 */
public final class CooperativeYield {
    private static final long LEAST_WORK_NANOS = 40_000;
    private static final int MOST_WAIT_PER_WORK = 8;
    private static final long YIELD_PERIOD_NANOS = 1_000_000_000;

    /** The time until which work should yield. It is static because the whole process shares the processors. */
    private static volatile long yieldUntil = System.nanoTime();

    private final LongSupplier nanoTime;
    private final Runnable yieldProcessor;
    private long nextOffer;

    @SuppressWarnings("ThreadPriorityCheck") // No result depends on it.
    public CooperativeYield() {
        this(System::nanoTime, Thread::yield);
    }

    CooperativeYield(LongSupplier nanoTime, Runnable yieldProcessor) {
        this.nanoTime = nanoTime;
        this.yieldProcessor = yieldProcessor;
        this.nextOffer = nanoTime.getAsLong() + LEAST_WORK_NANOS;
    }

    /** Records that a prediction is being made. Most calls only read, which avoids contention on the cache line. */
    public static void expectPredictions() {
        long now = System.nanoTime();
        if (yieldUntil - now < YIELD_PERIOD_NANOS) {
            yieldUntil = now + 2 * YIELD_PERIOD_NANOS;
        }
    }

    /** Yields the processor if that is due. Call it between small steps of work. */
    public void offer() {
        long began = nanoTime.getAsLong();
        if (began - nextOffer >= 0 && yieldUntil - began > 0) {
            yieldProcessor.run();
            long back = nanoTime.getAsLong();
            nextOffer = back + Math.max(LEAST_WORK_NANOS, (back - began) / MOST_WAIT_PER_WORK);
        }
    }

    /** Wraps a stream so that it calls {@link #offer} after each block that it writes. */
    public static OutputStream yieldingStream(OutputStream blocks) {
        var yielding = new CooperativeYield();
        return new FilterOutputStream(blocks) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                out.write(bytes, from, length);
                yielding.offer();
            }
        };
    }
}
