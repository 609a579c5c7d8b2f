package dev.regretless.predict;

import dev.regretless.feature.Field;
import dev.regretless.feature.FieldNames;

/**
 * What one request is scored with. Close it when the request has been scored: a follower does not overwrite the weights
 * until then.
 *
 * @param version the predictor reflects at least the updates up to this version of the model, and on a follower no
 *     others
 * @param fieldNames the fields that have come in the model's rows
 * @param weights a token that is the same object until the next event or delta may have changed the weights
 */
public record ServingState(long version, Predictor predictor, FieldNames fieldNames, Object weights, Runnable release)
        implements AutoCloseable {
    public ServingState(long version, Predictor predictor, FieldNames fieldNames) {
        this(version, predictor, fieldNames, new Object(), () -> {});
    }

    /** Whether a field has come in the model's rows, or has a kind, as one does that is ignored. */
    public boolean hasLearned(String field) {
        return fieldNames.get(Field.tagOf(field)) != null
                || predictor.settings().features().declares(field);
    }

    @Override
    public void close() {
        release.run();
    }
}
