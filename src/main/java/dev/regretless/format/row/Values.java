package dev.regretless.format.row;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;

/** Reads what a click or a conversion was worth. */
public final class Values {
    public static final String FIELD = "value";

    private Values() {}

    /** Returns the number that a text spells, or refuses it under the name of its column. */
    public static double parse(String column, String text) {
        double value = Decimal.parse(text);
        if (!(value >= 0 && value <= Example.MAX_VALUE)) {
            throw new InvalidInputException(column, UserText.quote(text) + " is not a number from 0 to 1e15");
        }
        return value + 0.0;
    }
}
