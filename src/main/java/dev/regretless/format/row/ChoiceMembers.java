package dev.regretless.format.row;

import dev.regretless.feature.Assignment;
import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.feature.Hashes;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.List;

/** Reads the members that say how a row was chosen: by which arm, for which unit and bid, and with what chance. */
public final class ChoiceMembers {
    public static final String ARM = "arm";
    public static final String UNIT = "unit";
    public static final String BID = "bid";
    public static final String PROPENSITY = "propensity";
    public static final List<String> KEYS = List.of(ARM, UNIT, BID, PROPENSITY);

    private long arm;
    private long unit;
    private double bid = 1;

    /** Takes one of the {@link #KEYS}, under the name that it has in the row. */
    public void read(String key, String name, String text, Example into) {
        switch (key) {
            case ARM -> arm = text.isEmpty() ? 0 : Hashes.of(text);
            case UNIT -> unit = text.isEmpty() ? 0 : Hashes.of(text);
            case BID -> bid = Values.parse(name, text);
            default -> into.setPropensity(propensity(name, text));
        }
        into.assign(arm == 0 ? null : new Assignment(arm, unit, bid));
    }

    /** Forgets the row before. */
    public void clear() {
        arm = 0;
        unit = 0;
        bid = 1;
    }

    /** Returns the number that a text spells, or refuses it under the name of its column. */
    public static double propensity(String column, String text) {
        double chance = Decimal.parse(text);
        if (!(chance > 0 && chance <= 1)) {
            throw new InvalidInputException(column, UserText.quote(text) + " is not a propensity above 0 and up to 1");
        }
        return chance;
    }
}
