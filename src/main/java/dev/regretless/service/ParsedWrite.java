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
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.Split;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A write whose rows have been checked and hashed.
 * @param warnings what the audit of its rows has found
 */
public record ParsedWrite(
        Event.Rows event, long unlabelled, long skipped, List<InvalidInputException> faults, List<String> warnings) {
    /** Added to the body's length for a batch's first capacity, since a very short row grows when it is hashed. */
    private static final long SERVING_ARM = Hashes.of(Split.SERVING);

    private static final int SPARE_BATCH_BYTES = 96;

    /** What a caller sent to one feed. */
    record Request(Feed feed, long idempotencyKey, byte[] body, RowOptions options) {
        RequestRows.Body rows() {
            return new RequestRows.Body(body, options, RowKind.of(feed));
        }
    }

    static ParsedWrite of(Request request, LiveModel live, ServiceLimits limits, int auditedRows) throws IOException {
        try {
            return parse(request, live, limits, auditedRows, true);
        } catch (InvalidInputException e) {
            if (!e.isTooLarge() || live.model().status().variants().isEmpty()) {
                throw e;
            }
            // A challenger must not make a write fail, so it goes without its variants of these rows.
            return parse(request, live, limits, auditedRows, false);
        }
    }

    private static ParsedWrite parse(
            Request request, LiveModel live, ServiceLimits limits, int auditedRows, boolean withVariants)
            throws IOException {
        ServingState state = live.acquire();
        Predictor predictor = state.predictor();
        ModelStatus status = live.model().status();
        ModelSettings settings = predictor.settings();
        try (HasherPool.Loan loan =
                predictor.hashers().borrow(limits.input(), request.options.droppedFrom(settings.features()))) {
            FeatureHasher hasher = loan.hasher();
            hasher.noteNamesMissingFrom(status.fieldNames());
            ValueNames.Collector values = settings.segments().isEmpty()
                    ? null
                    : new ValueNames.Collector(settings.segments(), live.monitor()::hasName);
            hasher.collectValues(values);
            var rows = new RequestRows(request.rows(), hasher, state, limits, auditedRows);
            ExampleBatch batch = read(
                    request,
                    rows,
                    withVariants ? variants(request, status, state, limits) : List.of(),
                    request.feed == Feed.CLICKS ? List.of() : CrossLimit.of(status, limits),
                    !status.arms().isEmpty(),
                    limits);

            // Text is never a reason to refuse rows. What cannot be stored now comes with a later request.
            FieldNames names = hasher.notedNames();
            ValueNames texts = values == null ? ValueNames.NONE : values.names();
            boolean storable = batch.byteCount() + names.bytes() + texts.bytes() <= limits.recordBytes();
            var event = storable
                    ? new Event.Rows(request.feed, request.idempotencyKey, batch, names, texts)
                    : new Event.Rows(request.feed, request.idempotencyKey, batch);
            return new ParsedWrite(event, rows.count() - batch.count(), rows.skipped(), rows.faults(), rows.warnings());
        }
    }

    private static List<VariantRows> variants(
            Request request, ModelStatus status, ServingState state, ServiceLimits limits) throws IOException {
        var variants = new ArrayList<VariantRows>();
        if (request.feed != Feed.CLICKS) {
            for (FeatureSettings features : status.variants()) {
                variants.add(new VariantRows(features, request.rows(), state, limits));
            }
        }
        return variants;
    }

    private static ExampleBatch read(
            Request request,
            RequestRows rows,
            List<VariantRows> variants,
            List<CrossLimit> crosses,
            boolean testing,
            ServiceLimits limits)
            throws IOException {
        var batch = new ExampleBatch(request.body.length + SPARE_BATCH_BYTES);
        var yielding = new CooperativeYield();
        for (var row = new Example(); rows.next(row); yielding.offer()) {
            if (row.labelled() || request.feed != Feed.EXAMPLES) {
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
                row.assign(testing ? assignment : null);
                batch.add(row);
            }
            if (batch.byteCount() > limits.recordBytes()) {
                throw InvalidInputException.tooLarge("the rows make a log record larger than the limit, "
                        + limits.recordBytes() + " bytes; send them in parts");
            }
        }
        return batch;
    }
}
