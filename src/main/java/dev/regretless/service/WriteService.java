package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.format.request.Message;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.measure.LabelOrder;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.predict.SourceSettings;
import dev.regretless.threads.Latches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Writes examples, impressions and clicks. A request is checked whole, and then becomes one record of the log. */
public final class WriteService {

    private static final int PARSERS = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);

    private final ServiceLimits limits;
    private final Semaphore othersUnderWay;
    /** Clicks have places of their own, so that other writes cannot crowd them out. */
    private final Semaphore clicksUnderWay;

    private final AuditAllowance audits = new AuditAllowance();

    private final RecentWrites recent;

    /** Bounds the writes that parse at once, so that processors are left for predictions. */
    private final Semaphore parsers = new Semaphore(PARSERS);

    private final Semaphore clickParsers = new Semaphore(PARSERS);

    public WriteService(ServiceLimits limits) {
        this.limits = limits;
        this.recent = new RecentWrites(limits);
        this.othersUnderWay = new Semaphore(limits.concurrentWrites());
        this.clicksUnderWay = new Semaphore(limits.concurrentWrites());
    }

    /**
     * Writes the rows in {@code body} to one feed of a model, and returns once they are durable and applied.
     *
     * @param idempotencyKey if it is neither null nor empty, a repeat of this write with the same key changes nothing
     */
    public WriteResult write(
            LiveModel model, Feed feed, byte[] body, RowOptions options, @Nullable String idempotencyKey)
            throws IOException {
        String parent = model.model().status().settings().parent();
        if (feed == Feed.IMPRESSIONS && parent != null) {
            throw new Refusal(Reason.CONFLICT, "its impressions are the clicked ones of its parent, " + parent);
        }
        Semaphore underWay = feed == Feed.CLICKS ? clicksUnderWay : othersUnderWay;
        if (!underWay.tryAcquire()) {
            throw new Refusal(Reason.BUSY, "as many writes are under way as the limit, " + limits.concurrentWrites());
        }
        try {
            long key = idempotencyKey == null || idempotencyKey.isEmpty() ? 0 : Hashes.of(idempotencyKey);
            ParsedWrite parsed = parse(feed, key, body, options, model);
            Model target = model.model();
            Receipt receipt = parsed.event().batch().count() == 0
                    ? new Receipt(0, 0, target.status().version())
                    : model.send(parsed.event());
            String warning = feed == Feed.EXAMPLES ? orderWarning(target.status()) : null;
            var warnings = new ArrayList<>(parsed.warnings());
            String idColumn = options.columns().columns().get("id");
            if (idColumn != null && receipt.duplicates() > 0) {
                warnings.add(receipt.duplicates() + " rows were not learned, because their id in "
                        + UserText.quote(idColumn) + " or the Idempotency-Key had come before");
            }
            boolean frozen = feed != Feed.CLICKS && target.status().frozen();
            if (frozen) {
                warnings.add("the model is frozen, so these rows are scored and not learned."
                        + " To learn them, unfreeze it with {\"learn\": true}");
            }
            return new WriteResult(
                    receipt, frozen, parsed.unlabelled(), parsed.skipped(), parsed.faults(), warning, warnings);
        } finally {
            underWay.release();
        }
    }

    /**
     * Checks and hashes the messages of a source as the rows of one write. The caller sends the event.
     *
     * @throws InvalidInputException if they are past a limit together
     */
    public ParsedWrite parse(LiveModel model, SourceSettings source, List<Message> messages) throws IOException {
        if (messages.stream().mapToLong(message -> message.value().length).sum() > limits.bodyBytes()) {
            throw InvalidInputException.tooLarge(
                    "the message is larger than the limit, " + limits.bodyBytes() + " bytes");
        }
        return parse(source.feed(), 0, new byte[0], RowOptions.of(source, messages), model);
    }

    /** Refuses feature settings that the model's recent rows could not pass. */
    void checkFeatures(LiveModel model, FeatureSettings changed) {
        recent.check(model, changed);
    }

    private ParsedWrite parse(Feed feed, long key, byte[] bytes, RowOptions options, LiveModel model)
            throws IOException {
        Semaphore turns = feed == Feed.CLICKS ? clickParsers : parsers;
        if (!Latches.acquired(turns, model.writeTimeout())) {
            throw new Refusal(
                    Reason.BUSY,
                    "other writes have kept this one from being read for "
                            + model.writeTimeout().toMillis() + " ms");
        }
        try {
            int audited = feed == Feed.CLICKS ? 0 : audits.rowsFor(model, options);
            var body = new RequestRows.Body(bytes, options, RowKind.of(feed));
            ParsedWrite parsed = ParsedWrite.of(body, feed, key, model, limits, audited);
            audits.used(model, audited, parsed.event().batch().count());
            if (parsed.event().batch().count() > 0) {
                recent.add(model, body);
            }
            return parsed;
        } finally {
            turns.release();
        }
    }

    private static @Nullable String orderWarning(ModelStatus status) {
        LabelOrder.Status order = status.labelOrder();
        return order.grouped() ? order.warning() : null;
    }
}
