package dev.regretless.service;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.format.RowKind;
import dev.regretless.format.UnreadableInputException;
import dev.regretless.predict.ModelSettings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's rows once more, with a challenger's kinds of fields. A challenger must never make a write fail, so
 * a row that its kinds refuse gets only a note of that.
 */
final class VariantRows {
    private final RowVariants variants;
    private final Example variant = new Example();
    private @Nullable RequestRows rows;
    private boolean pastALimit;

    VariantRows(
            FeatureSettings features,
            byte[] body,
            RowOptions options,
            RowKind kind,
            ModelSettings model,
            ServiceLimits limits)
            throws IOException {
        variants = new RowVariants(features);
        var hasher = new FeatureHasher(features.ignoring(options.ignored()), limits.input());
        rows = new RequestRows(body, options.skippingInvalid(), kind, hasher, model, limits.request());
    }

    /** Appends the variant of the row with this {@link RequestRows#number}. The numbers must rise from call to call. */
    void appendTo(Features row, long number) throws IOException {
        try {
            while (rows != null && rows.number() < number) {
                rows = rows.next(variant) ? rows : null;
            }
        } catch (InvalidInputException | UnreadableInputException e) {
            pastALimit = true;
            rows = null;
        }
        if (rows != null && rows.number() == number) {
            variants.append(row, variant.features());
        } else if (!pastALimit) {
            variants.appendRefusal(row);
        }
    }
}
