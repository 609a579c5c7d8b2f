package dev.regretless.predict;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Field;
import dev.regretless.feature.FieldNames;
import dev.regretless.learn.MeanValue;
import dev.regretless.table.FeatureTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one request is scored with. Close it when the request has been scored: a follower does not overwrite the weights
 * until then.
 *
 * @param version the predictor reflects at least the updates up to this version of the model, and on a follower no
 *     others
 * @param fieldNames the fields that have come in the model's rows
 * @param weights a token that is the same object until the next event or delta may have changed the weights
 * @param place where a {@link KeptCandidate} has its sums for this predictor
 */
public record ServingState(
        long version,
        Predictor predictor,
        Arms arms,
        FieldNames fieldNames,
        Object weights,
        int place,
        Runnable release)
        implements AutoCloseable {

    public ServingState(long version, Predictor predictor, Arms arms, FieldNames fieldNames) {
        this(version, predictor, arms, fieldNames, new Object(), 0, () -> {});
    }

    /** Returns the same state, whose closing runs an action. */
    public ServingState releasedBy(Runnable action) {
        return new ServingState(version, predictor, arms, fieldNames, weights, place, action);
    }

    /** Returns the state to score with for an arm that {@link Arms#nameOf} gave. It lasts as long as this one. */
    public ServingState ofArm(@Nullable String name) {
        if (name == null || name.equals(Split.SERVING)) {
            return this;
        }
        int own = BidTerms.MAX_MODELS + 1 + arms.challengers().headMap(name).size();
        Predictor challenger = requireNonNull(arms.challengers().get(name));
        return new ServingState(version, challenger, Arms.NONE, fieldNames, weights, own, () -> {});
    }

    /** The tables that a follower copies, always in the same order. */
    public List<FeatureTable> tables() {
        var tables = new ArrayList<>(predictor.tables());
        arms.shared().forEach(challenger -> tables.addAll(challenger.tables()));
        Stream.ofNullable(predictor.followedValues()).map(MeanValue::table).forEach(tables::add);
        return tables;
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
