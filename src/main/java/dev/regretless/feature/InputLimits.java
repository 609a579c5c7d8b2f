package dev.regretless.feature;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;

/**
 * What one example may hold.
 *
 * @param features the most features, after crosses
 * @param textBytes the longest value or name
 * @param numeric the largest size of a linear value
 * @param weight the largest weight
 */
public record InputLimits(int features, int textBytes, double numeric, double weight) {
    public static final InputLimits DEFAULT = new InputLimits(20_000, 8192, 1e9, 1e6);

    /** The value, if it is within the limit for linear values. */
    public double checked(Field field, double value) {
        if (!(Math.abs(value) <= numeric)) {
            throw new InvalidInputException(
                    field.name(),
                    value + " is past the limit for numeric values, ±" + UserText.plain(numeric)
                            + ". If it is an id or a time, leave it out, or give it a field of its own with"
                            + " the kind category, time or ignore. Otherwise use a larger unit");
        }
        return value;
    }

    /** The weight, if it is within its limit. */
    public double checkedWeight(double given) {
        if (!(given >= 0 && given <= weight)) {
            throw new InvalidInputException(
                    "weight", "must be from 0 to " + UserText.plain(weight) + ", and is " + given);
        }
        return given;
    }

    public void checkLength(String field, int length) {
        if (length > textBytes) {
            throw new InvalidInputException(field, "the text is longer than the limit, " + textBytes + " bytes");
        }
    }

    public void checkFeatures(int count) {
        if (count > features) {
            throw tooManyFeatures();
        }
    }

    InvalidInputException tooManyFeatures() {
        return new InvalidInputException(
                "features", "there are more than the limit, " + features + " an example after crosses");
    }
}
