package dev.regretless.server.http;

import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Hashes;
import dev.regretless.format.RequestLimits;
import dev.regretless.format.RowKind;
import dev.regretless.format.ValidatingRowReader;
import dev.regretless.model.Event;
import dev.regretless.model.Receipt;
import dev.regretless.predict.ModelSettings;
import dev.regretless.replica.CooperativeYield;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The update, impressions and clicks routes. A request is checked whole, and then becomes one record of the log. */
@Component
final class Writes {
    private static final int ANSWER_BYTES = 96;

    private final Bodies bodies;
    private final Hashers hashers;
    private final Limits limits;
    private final Semaphore underWay;

    /** Leaves processors to predictions, however many writes there are. */
    private final Semaphore parsers =
            new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors() / 2));

    /**
     * {@code unlabelled} counts lines of Vowpal Wabbit text that have no label, from which there is
     * nothing to learn.
     */
    private record Parsed(Event.Rows rows, long skipped, long unlabelled, List<InvalidInputException> faults) {}

    Writes(Bodies bodies, Hashers hashers, Limits limits) {
        this.bodies = bodies;
        this.hashers = hashers;
        this.limits = limits;
        this.underWay = new Semaphore(limits.concurrentWrites());
    }

    void answer(LiveModel model, Event.Feed feed, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        RowQuery query = RowQuery.of(request);
        Parsed parsed;
        Receipt receipt;
        try (Bodies.Body body = bodies.read(request)) {
            if (!underWay.tryAcquire()) {
                throw new Refusal(
                        Reason.BUSY, "as many writes are under way as the limit, " + limits.concurrentWrites());
            }
            try {
                parsed = parse(model, feed, query, body.bytes(), request.getHeader("Idempotency-Key"));
                receipt = parsed.rows.batch().count() == 0
                        ? new Receipt(0, 0, model.model().status().version())
                        : model.send(parsed.rows);
            } finally {
                underWay.release();
            }
        }
        Answer.send(response, ANSWER_BYTES, json -> {
            json.writeNumberProperty("accepted", receipt.accepted())
                    .writeNumberProperty("duplicates", receipt.duplicates())
                    .writeNumberProperty("version", receipt.version());
            if (parsed.unlabelled > 0) {
                json.writeNumberProperty("unlabelled", parsed.unlabelled);
            }
            if (parsed.skipped > 0) {
                json.writeNumberProperty("skipped", parsed.skipped).writeArrayPropertyStart("errors");
                parsed.faults.forEach(fault -> json.writeString(fault.getMessage()));
                json.writeEndArray();
            }
        });
    }

    private Parsed parse(LiveModel model, Event.Feed feed, RowQuery query, byte[] body, @Nullable String key)
            throws IOException {
        ModelSettings settings = model.model().status().settings();
        RequestLimits most = limits.request();
        RowKind kind = feed == Event.Feed.EXAMPLES
                ? RowKind.EXAMPLE
                : feed == Event.Feed.CLICKS ? RowKind.CLICK : RowKind.IMPRESSION;
        parsers.acquireUninterruptibly();
        try (Hashers.Loan loan = hashers.borrow(model, settings.features(), query.ignored())) {
            ValidatingRowReader rowReader = query.rowReader(body, loan.hasher(), kind, settings, most);
            var batch = new ExampleBatch(body.length + ANSWER_BYTES);
            var row = new Example();
            var yielding = new CooperativeYield();
            long rows = 0;
            while (rowReader.next(row)) {
                most.checkEvents(++rows + rowReader.skipped());
                most.checkFeatures(rowReader.features());
                if (row.labelled() || kind != RowKind.EXAMPLE) {
                    batch.add(row);
                    checkRecord(batch);
                }
                yielding.offer();
            }
            var event = new Event.Rows(feed, key == null || key.isEmpty() ? 0 : Hashes.of(key), batch);
            return new Parsed(event, rowReader.skipped(), rows - batch.count(), rowReader.faults());
        } finally {
            parsers.release();
        }
    }

    private void checkRecord(ExampleBatch batch) {
        long limit = limits.record().toBytes();
        if (batch.byteCount() > limit) {
            throw InvalidInputException.tooLarge(
                    "the rows make a log record larger than the limit, " + limit + " bytes; send them in parts");
        }
    }
}
