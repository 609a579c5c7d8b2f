package dev.regretless.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The click probability of one row or candidate. */
public final class Prediction {
    private final @Nullable Candidate candidate;
    private final double probability;
    private final double value;
    private final Map<String, Outcome> outcomes;
    private final long version;
    private final boolean warm;

    /** {@code candidate} is null for a single row. */
    Prediction(
            @Nullable Candidate candidate,
            double probability,
            double value,
            Map<String, Outcome> outcomes,
            long version,
            boolean warm) {
        this.candidate = candidate;
        this.probability = probability;
        this.value = value;
        this.outcomes = outcomes;
        this.version = version;
        this.warm = warm;
    }

    /** {@return the candidate's id, which is empty for a single row} */
    public String id() {
        return candidate == null ? "" : candidate.id();
    }

    /** {@return the probability of a click} */
    public double probability() {
        return probability;
    }

    /** {@return what the models that were named in {@link Model#with} or {@link Model#per} expect, by their names} */
    public Map<String, Outcome> outcomes() {
        return outcomes;
    }

    /** {@return the bid times the probability, or times what else the bid is {@link Model#per}} No bid counts as 1. */
    public double value() {
        return value;
    }

    /** {@return the version of the model that gave it} */
    public long version() {
        return version;
    }

    /** {@return whether the model has learned enough for the probability to be bid on} */
    public boolean warm() {
        return warm;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Prediction that && members().equals(that.members());
    }

    @Override
    public int hashCode() {
        return members().hashCode();
    }

    @Nullable
    Candidate candidate() {
        return candidate;
    }

    private List<Object> members() {
        return List.of(id(), probability, value, outcomes, version, warm);
    }

    @Override
    public String toString() {
        return "Prediction[id=" + id() + ", probability=" + probability + ", value=" + value + ", version=" + version
                + ", warm=" + warm + (outcomes.isEmpty() ? "" : ", outcomes=" + outcomes) + "]";
    }
}
