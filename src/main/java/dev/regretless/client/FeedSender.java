package dev.regretless.client;

import dev.regretless.follow.FaultLog;
import dev.regretless.follow.http.RefusedCall;
import dev.regretless.input.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Sends one feed of one model, a batch at a time. Every try of a batch has the same rows and idempotency key. For one
 * thread.
 */
final class FeedSender {
    private static final int MAX_ROWS = 2000;
    private static final long ENOUGH_BYTES = 1 << 20;

    /** Longer than the service waits for its log, by default. */
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /**
     * The service remembers a model's last million keys for 15 minutes. A try after that might be learned a second
     * time.
     */
    private static final Duration MOST_DOUBT = Duration.ofMinutes(5);

    private final Calls calls;
    private final String path;
    private final Feed feed;
    private final ReportBuffer buffer;
    private final LongSupplier nanoTime;
    private final Consumer<String> lossReasons;
    private int maxRows = MAX_ROWS;
    private List<byte[]> rows = List.of();
    private String key = "";

    /** When the first try began that may have been committed. */
    private OptionalLong inDoubtSince = OptionalLong.empty();

    /** @param lossReasons is told why, whenever it gives rows up */
    FeedSender(
            Calls calls,
            String model,
            Feed feed,
            ReportBuffer buffer,
            LongSupplier nanoTime,
            Consumer<String> lossReasons) {
        this.calls = calls;
        this.path = "/" + model + "/" + feed.route() + "?skipInvalid=true";
        this.feed = feed;
        this.buffer = buffer;
        this.nanoTime = nanoTime;
        this.lossReasons = lossReasons;
    }

    /**
     * Makes one try, if there are any rows. Returns whether more are likely to be waiting.
     *
     * @throws IOException if the batch is to be tried again
     */
    boolean send() throws IOException {
        boolean repeated = !rows.isEmpty();
        if (!repeated) {
            rows = buffer.peek(feed, maxRows, ENOUGH_BYTES);
            key = UUID.randomUUID().toString();
        }
        if (rows.isEmpty()) {
            return false;
        }
        long began = nanoTime.getAsLong();
        // A click counts once however often it comes.
        if (feed != Feed.CLICKS && began - inDoubtSince.orElse(began) > MOST_DOUBT.toNanos()) {
            finish(rows.size(), "it is still unknown after five minutes whether the service got a batch");
            return true;
        }
        byte[] body = body();
        boolean more = repeated || rows.size() == maxRows || body.length >= ENOUGH_BYTES;
        try {
            read(calls.post(path, body, key, System.nanoTime() + TIMEOUT.toNanos()));
            maxRows = Math.min(MAX_ROWS, maxRows + maxRows / 8 + 1);
            return more;
        } catch (IOException e) {
            if (e instanceof RefusedCall refusal && Calls.isInvalid(refusal)) {
                giveUpOrSplit(refusal);
                return true;
            } else if (inDoubtSince.isEmpty() && !Calls.changedNothing(e)) {
                inDoubtSince = OptionalLong.of(began);
            }
            throw e;
        }
    }

    private void read(Object answer) throws IOException {
        Calls.member(answer, "accepted", Number.class);
        if (answer instanceof Map<?, ?> members && members.get("skipped") instanceof Number skipped) {
            finish(skipped.intValue(), "the service refused some rows: " + members.get("errors"));
        } else {
            finish(0, "");
        }
    }

    private void giveUpOrSplit(RefusedCall refusal) {
        // Smaller batches have other keys, so rows that may have been committed cannot be sent in them.
        if (refusal.status() == Reason.TOO_LARGE.status()
                && rows.size() > 1
                && (inDoubtSince.isEmpty() || feed == Feed.CLICKS)) {
            maxRows = rows.size() / 2;
            rows = List.of();
        } else {
            finish(rows.size(), FaultLog.describe(refusal));
        }
    }

    private void finish(int lostRows, String reason) {
        if (lostRows > 0) {
            lossReasons.accept(reason);
        }
        buffer.finish(feed, lostRows);
        rows = List.of();
        inDoubtSince = OptionalLong.empty();
    }

    private byte[] body() {
        var list = new ByteArrayOutputStream();
        for (byte[] row : rows) {
            list.write(list.size() == 0 ? '[' : ',');
            list.writeBytes(row);
        }
        list.write(']');
        return list.toByteArray();
    }
}
