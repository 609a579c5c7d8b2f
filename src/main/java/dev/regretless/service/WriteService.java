package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Hashes;
import dev.regretless.format.RowKind;
import dev.regretless.measure.LabelOrder;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Predictor;
import dev.regretless.replica.CooperativeYield;
import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Writes examples, impressions and clicks. A request is checked whole, and then becomes one record of the log. */
public final class WriteService {
    /** Added to the body's length for a batch's first capacity, since a very short row grows when it is hashed. */
    private static final int SPARE_BATCH_BYTES = 96;

    private final ServiceLimits limits;
    private final Semaphore underWay;

    /** Bounds the writes that parse at once, so that processors are left for predictions. */
    private final Semaphore parsers =
            new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors() / 2));

    private record Parsed(
            ExampleBatch batch, FieldNames names, long unlabelled, long skipped, List<InvalidInputException> faults) {}

    public WriteService(ServiceLimits limits) {
        this.limits = limits;
        this.underWay = new Semaphore(limits.concurrentWrites());
    }

    /**
     * Writes the rows in {@code body} to one feed of a model, and returns once they are durable and applied.
     *
     * @param idempotencyKey if it is neither null nor empty, a repeat of this write with the same key changes nothing
     */
    public WriteResult write(
            LiveModel model, Event.Feed feed, byte[] body, RowOptions options, @Nullable String idempotencyKey)
            throws IOException {
        if (!underWay.tryAcquire()) {
            throw new Refusal(Reason.BUSY, "as many writes are under way as the limit, " + limits.concurrentWrites());
        }
        try {
            Model target = model.model();
            Parsed parsed = parse(target, kindOf(feed), body, options);
            long key = idempotencyKey == null || idempotencyKey.isEmpty() ? 0 : Hashes.of(idempotencyKey);
            Receipt receipt = parsed.batch.count() == 0
                    ? new Receipt(0, 0, model.model().status().version())
                    : model.send(new Event.Rows(feed, key, parsed.batch, parsed.names));
            String warning = feed == Event.Feed.EXAMPLES ? orderWarning(target.status()) : null;
            return new WriteResult(receipt, parsed.unlabelled, parsed.skipped, parsed.faults, warning);
        } finally {
            underWay.release();
        }
    }

    private Parsed parse(Model model, RowKind kind, byte[] body, RowOptions options) throws IOException {
        Predictor predictor = model.predictor();
        parsers.acquireUninterruptibly();
        try (HasherPool.Loan loan = predictor.hashers().borrow(limits.input(), options.ignored())) {
            loan.hasher().noteNamesMissingFrom(model.status().fieldNames());
            var rows = new RequestRows(body, options, kind, loan.hasher(), predictor.settings(), limits.request());
            var batch = new ExampleBatch(body.length + SPARE_BATCH_BYTES);
            var yielding = new CooperativeYield();
            for (var row = new Example(); rows.next(row); ) {
                if (row.labelled() || kind != RowKind.EXAMPLE) {
                    batch.add(row);
                    checkRecordSize(batch);
                }
                yielding.offer();
            }
            FieldNames names = loan.hasher().notedNames();
            // Names are never a reason to refuse rows. Those that cannot be stored now come with a later request.
            boolean storable =
                    model.level().includes(FormatLevel.V2) && batch.byteCount() + names.bytes() <= limits.recordBytes();
            return new Parsed(
                    batch,
                    storable ? names : FieldNames.NONE,
                    rows.count() - batch.count(),
                    rows.skipped(),
                    rows.faults());
        } finally {
            parsers.release();
        }
    }

    private static @Nullable String orderWarning(ModelStatus status) {
        LabelOrder.Status order = status.labelOrder();
        return order != null && order.grouped() ? order.warning() : null;
    }

    private void checkRecordSize(ExampleBatch batch) {
        if (batch.byteCount() > limits.recordBytes()) {
            throw InvalidInputException.tooLarge("the rows make a log record larger than the limit, "
                    + limits.recordBytes() + " bytes; send them in parts");
        }
    }

    private static RowKind kindOf(Event.Feed feed) {
        return switch (feed) {
            case EXAMPLES -> RowKind.EXAMPLE;
            case IMPRESSIONS -> RowKind.IMPRESSION;
            case CLICKS -> RowKind.CLICK;
        };
    }
}
