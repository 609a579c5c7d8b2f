package dev.regretless.replica;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.LongSupplier;

/**
 * Lets predictions go ahead of longer work. The scheduler leaves a woken thread waiting a millisecond or more behind
 * one that is running, and Java's thread priorities do nothing on Linux. So while predictions are coming, long work
 * offers its processor every so often. Each wait earns it a time with no offers, so that it cannot starve on a full
 * machine. An instance is for one thread.
 */
public final class CooperativeYield {
    private static final long LEAST_WORK_NANOS = 40_000;
    private static final int MOST_WAIT_PER_WORK = 8;
    private static final long OWED_NANOS = 1_000_000_000;

    /** The processors are the whole process's, and so is this. */
    private static volatile long owedUntil = System.nanoTime();

    private final LongSupplier nanoTime;
    private final Runnable giveWay;
    private long nextOffer;

    @SuppressWarnings("ThreadPriorityCheck") // No result depends on it.
    public CooperativeYield() {
        this(System::nanoTime, Thread::yield);
    }

    CooperativeYield(LongSupplier nanoTime, Runnable giveWay) {
        this.nanoTime = nanoTime;
        this.giveWay = giveWay;
        this.nextOffer = nanoTime.getAsLong() + LEAST_WORK_NANOS;
    }

    /** Says that a prediction is being made. Most calls only read, so the cores do not fight over the cache line. */
    public static void expectPredictions() {
        long now = System.nanoTime();
        if (owedUntil - now < OWED_NANOS) {
            owedUntil = now + 2 * OWED_NANOS;
        }
    }

    /** To be called between small steps of work. */
    public void offer() {
        long began = nanoTime.getAsLong();
        if (began - nextOffer >= 0 && owedUntil - began > 0) {
            giveWay.run();
            long back = nanoTime.getAsLong();
            nextOffer = back + Math.max(LEAST_WORK_NANOS, (back - began) / MOST_WAIT_PER_WORK);
        }
    }

    /** A stream that makes an offer after each block that it writes. */
    static OutputStream between(OutputStream blocks) {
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
