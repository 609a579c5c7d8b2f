package dev.regretless.predict;

import dev.regretless.input.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * Which arm a prediction asks to be scored by.
 *
 * @param challenger the arm's name, which decides if there is a unit too
 * @param unit a user or a request, which the {@link Split} gives an arm
 */
public record ArmChoice(
        @Nullable String challenger, @Nullable String unit) {
    public static final ArmChoice NONE = new ArmChoice(null, null);

    /** @throws InvalidInputException if the unit is empty, which would put all who lack one into one arm */
    public ArmChoice {
        if (unit != null && unit.isEmpty()) {
            throw new InvalidInputException("unit", "is empty; leave it out, or give the request's id");
        }
    }
}
