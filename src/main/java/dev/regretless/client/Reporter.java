package dev.regretless.client;

import dev.regretless.follow.FaultLog;
import dev.regretless.input.UserText;
import dev.regretless.threads.Backoff;
import dev.regretless.threads.Latches;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends one model's reports, on a thread of its own, and logs those that are lost. */
final class Reporter {
    private static final System.Logger LOG = System.getLogger(Reporter.class.getName());

    /** The longest that reports gather into a batch. */
    private static final Duration LINGER = Duration.ofMillis(250);

    private static final long LOG_LOSS_EVERY_NANOS = Duration.ofMinutes(1).toNanos();
    private static final String FULL = "the buffer was full";

    private final String model;
    private final ReportBuffer buffer;
    private final List<FeedSender> senders;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable String problem;
    private volatile String lossReason = FULL;
    private long lossLogged;
    private long lossLoggedAt = System.nanoTime() - LOG_LOSS_EVERY_NANOS;

    private Reporter(Calls calls, String model, long bufferBytes) {
        this.model = model;
        this.buffer = new ReportBuffer(bufferBytes);
        this.senders = Stream.of(Feed.values())
                .map(feed ->
                        new FeedSender(calls, model, feed, buffer, System::nanoTime, reason -> lossReason = reason))
                .toList();
    }

    static Reporter start(Calls calls, String model, long bufferBytes) {
        var reporter = new Reporter(calls, model, bufferBytes);
        var thread = new Thread(reporter::run, "regretless-report-" + model);
        thread.setDaemon(true);
        thread.start();
        return reporter;
    }

    ReportBuffer buffer() {
        return buffer;
    }

    @Nullable
    String problem() {
        return problem;
    }

    private void run() {
        var backoff = new Backoff();
        var log = new FaultLog("Reporting to the model " + model);
        gather();
        for (Duration pause = Duration.ZERO; !Latches.reached(closed, pause); ) {
            boolean more = true;
            try {
                more = sendRound();
                pause = Duration.ZERO;
                problem = null;
                log.succeeded();
                backoff.reset();
            } catch (IOException | RuntimeException | Error e) {
                problem = FaultLog.describe(e);
                log.failed(FaultLog.describe(e));
                pause = backoff.next();
            }
            logLoss(false);
            if (!more) {
                gather();
            }
        }
    }

    private void gather() {
        buffer.gather(System.nanoTime() + LINGER.toNanos());
    }

    /** Sends a batch of each feed, but the others only once no clicks are waiting. Returns whether more is waiting. */
    private boolean sendRound() throws IOException {
        if (senders.get(0).send()) {
            return true;
        }
        boolean more = false;
        IOException failure = null;
        for (FeedSender sender : senders.subList(1, senders.size())) {
            try {
                more |= sender.send();
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return more;
    }

    private synchronized void logLoss(boolean now) {
        long lost = buffer.counts().lost();
        if (lost > lossLogged && (now || System.nanoTime() - lossLoggedAt >= LOG_LOSS_EVERY_NANOS)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    UserText.printable((lost - lossLogged) + " reports to the model " + model + " are lost, and " + lost
                            + " in all. The last cause: " + lossReason));
            lossLogged = lost;
            lossLoggedAt = System.nanoTime();
            lossReason = FULL;
        }
    }

    void close() {
        closed.countDown();
        if (buffer.counts().waiting() > 0) {
            lossReason = "the client was closed";
        }
        buffer.close();
        logLoss(true);
    }
}
