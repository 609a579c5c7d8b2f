package dev.regretless.client;

import dev.regretless.feature.Example;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The click probability of one row or candidate. */
public final class Prediction {
    private final @Nullable Candidate candidate;
    private final double probability;
    private final double value;
    private final Map<String, Outcome> outcomes;
    private final double propensity;
    private final @Nullable Arm arm;
    private final long version;
    private final boolean warm;

    /** The arm that scored it, and the unit that it was for. */
    record Arm(String name, @Nullable String unit) {}

    /** {@code candidate} is null for a single row, and {@code propensity} NaN but for the winner of an exploration. */
    Prediction(
            @Nullable Candidate candidate,
            double probability,
            double value,
            Map<String, Outcome> outcomes,
            double propensity,
            @Nullable Arm arm,
            long version,
            boolean warm) {
        this.candidate = candidate;
        this.probability = probability;
        this.value = value;
        this.outcomes = outcomes;
        this.propensity = propensity;
        this.arm = arm;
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

    /** {@return the chance that it had of coming first} Only the first prediction of an exploration has one. */
    public OptionalDouble propensity() {
        return Double.isNaN(propensity) ? OptionalDouble.empty() : OptionalDouble.of(propensity);
    }

    /**
     * {@return the challenger that scored it, or {@code serving}} It has none unless a unit or a challenger was named.
     */
    public Optional<String> arm() {
        return Optional.ofNullable(arm).map(Arm::name);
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

    /** Writes how it was chosen, as members of its impression. */
    void writeChoice(JsonGenerator json) {
        propensity().ifPresent(chance -> json.writeNumberProperty("propensity", chance));
        if (arm != null) {
            // What a click is worth, which for a bid per conversion is less than the bid.
            json.writeStringProperty("arm", arm.name)
                    .writeStringProperty("unit", arm.unit)
                    .writeNumberProperty("bid", Math.min(Example.MAX_VALUE, value / probability));
        }
    }

    /** The propensity belongs to one draw, and not to what is predicted. */
    private List<Object> members() {
        return List.of(id(), probability, value, outcomes, arm(), version, warm);
    }

    @Override
    public String toString() {
        return "Prediction[id=" + id() + ", probability=" + probability + ", value=" + value + ", version=" + version
                + ", warm=" + warm + (outcomes.isEmpty() ? "" : ", outcomes=" + outcomes)
                + arm().map(name -> ", arm=" + name).orElse("") + "]";
    }
}
