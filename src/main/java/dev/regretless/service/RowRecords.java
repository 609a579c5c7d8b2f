package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Assignment;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.ValueNames;
import dev.regretless.input.InvalidInputException;
import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.Split;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Checks and hashes what a caller sent to one feed, as records for the model's log. */
final class RowRecords implements AutoCloseable {
    private static final long SERVING_ARM = Hashes.of(Split.SERVING);

    /** Added to the body's length for a batch's first capacity, since a very short row grows when it is hashed. */
    private static final int SPARE_BATCH_BYTES = 96;

    /**
     * A part of a file ends at so many rows or features of their own. A retry must cut it alike, so nothing counts that
     * a challenger adds. A record has room for a feature with the variants of all of them.
     */
    private static final int PART_ROWS = 10_000;

    private static final int PART_FEATURES = 200_000;
    private static final int MOST_BYTES_A_FEATURE = 200;

    private final Feed feed;
    private final LiveModel live;
    private final ServiceLimits limits;
    private final int bodyBytes;
    private final HasherPool.Loan loan;
    private final RequestRows rows;
    private final List<VariantRows> variants = new ArrayList<>();
    private final Example row = new Example();

    RowRecords(
            RequestRows.Body body,
            Feed feed,
            LiveModel live,
            ServiceLimits limits,
            int auditedRows,
            boolean withVariants)
            throws IOException {
        this.feed = feed;
        this.live = live;
        this.limits = limits;
        this.bodyBytes = body.bytes().length;
        ServingState state = live.acquire();
        Predictor predictor = state.predictor();
        this.loan = predictor
                .hashers()
                .borrow(
                        limits.input(),
                        body.options().droppedFrom(predictor.settings().features()));
        ModelStatus status = live.model().status();
        loan.hasher().noteNamesMissingFrom(status.fieldNames());
        this.rows = new RequestRows(body, loan.hasher(), state, limits, auditedRows);
        if (withVariants && feed != Feed.CLICKS) {
            for (FeatureSettings features : status.variants()) {
                variants.add(new VariantRows(features, body, state, limits));
            }
        }
    }

    RequestRows rows() {
        return rows;
    }

    /** Reads all the rest, or else one part of it. At the end the record has no rows. */
    Event.Rows next(long idempotencyKey, boolean onlyAPart) throws IOException {
        ModelStatus status = live.model().status();
        FeatureHasher hasher = loan.hasher();
        List<String> segments = status.settings().segments();
        ValueNames.Collector values =
                segments.isEmpty() ? null : new ValueNames.Collector(segments, live.monitor()::hasName);
        hasher.collectValues(values);
        ExampleBatch batch = read(status, onlyAPart);

        // Text is never a reason to refuse rows. What cannot be stored now comes with a later request.
        FieldNames names = hasher.notedNames();
        hasher.noteNamesMissingFrom(status.fieldNames());
        ValueNames texts = values == null ? ValueNames.NONE : values.names();
        return batch.byteCount() + names.bytes() + texts.bytes() <= limits.recordBytes()
                ? new Event.Rows(feed, idempotencyKey, batch, names, texts)
                : new Event.Rows(feed, idempotencyKey, batch);
    }

    private ExampleBatch read(ModelStatus status, boolean onlyAPart) throws IOException {
        List<CrossLimit> crosses = feed == Feed.CLICKS ? List.of() : CrossLimit.of(status, limits);
        var batch = new ExampleBatch(bodyBytes + SPARE_BATCH_BYTES);
        long features = 0;
        for (var yielding = new CooperativeYield();
                !(onlyAPart && isFullPart(batch, features)) && rows.next(row);
                yielding.offer()) {
            if (row.labelled() || feed != Feed.EXAMPLES) {
                features += row.features().size();
                for (VariantRows variant : variants) {
                    variant.appendTo(row.features(), rows);
                }
                for (CrossLimit limit : crosses) {
                    limit.check(row.features());
                }
                Assignment assignment = row.assignment();
                if (assignment != null && assignment.arm() != SERVING_ARM) {
                    // The serving learner is neither judged nor corrected by what a challenger served.
                    row.setServed(Double.NaN);
                }
                // Only a live test has a use for it, and the release before, which has none, could not read it.
                row.assign(status.arms().isEmpty() ? null : assignment);
                batch.add(row);
            }
            if (batch.byteCount() > limits.recordBytes()) {
                throw InvalidInputException.tooLarge("the rows make a log record larger than the limit, "
                        + limits.recordBytes() + " bytes; send them in parts");
            }
        }
        return batch;
    }

    private boolean isFullPart(ExampleBatch batch, long features) {
        return batch.count() >= Math.min(PART_ROWS, limits.request().events())
                || features > Math.min(PART_FEATURES, limits.recordBytes() / MOST_BYTES_A_FEATURE);
    }

    @Override
    public void close() {
        loan.close();
    }
}
