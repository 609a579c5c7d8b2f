package dev.regretless.service;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.format.audit.VariantReader;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.predict.ServingState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's rows once more, with a challenger's kinds of fields. A challenger must never make a write fail, so
 * a row that its kinds refuse gets only a note of that.
 */
final class VariantRows {
    private @Nullable VariantReader reader;

    VariantRows(FeatureSettings features, RequestRows.Body body, ServingState model, ServiceLimits limits)
            throws IOException {
        var hasher = new FeatureHasher(features.ignoring(body.options().droppedFrom(features)), limits.input());
        var lenient = new RequestRows.Body(body.bytes(), body.options().skippingInvalid(), body.kind());
        reader = new VariantReader(new RequestRows(lenient, hasher, model, limits, 0).reader(), features);
    }

    /** Appends the variant of the row that {@code first} has just read. */
    void appendTo(Features row, RequestRows first) throws IOException {
        try {
            if (reader != null) {
                reader.appendTo(row, first.reader().number());
            }
        } catch (InvalidInputException | UnreadableInputException pastALimit) {
            reader = null;
        }
    }
}
